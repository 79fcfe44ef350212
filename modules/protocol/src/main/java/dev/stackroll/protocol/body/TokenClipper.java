package dev.stackroll.protocol.body;

import java.io.IOException;
import java.io.Reader;

/**
 * Ends overlong JSON strings, names and numbers early, because Jackson buffers each token whole.
 * The rest of such a token becomes spaces, so that positions in errors stay true.
 */
final class TokenClipper extends Reader {
  /** This is far more than any kept text, because a string may hold a whole {@code @error}. */
  static final int MAX_TOKEN_CHARS = 256 * 1024;

  private static final int AFTER_BACKSLASH = -1;

  private final Reader in;
  private boolean inString;
  private boolean blanking;
  private int tokenLength;

  /** This counts the hex digits that an escape still needs, or is {@link #AFTER_BACKSLASH}. */
  private int escapeCharsLeft;

  TokenClipper(Reader in) {
    this.in = in;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    int end = offset + count;
    for (int i = skipPlainText(buffer, offset, end);
        i < end;
        i = skipPlainText(buffer, i + 1, end)) {
      buffer[i] = inString ? insideString(buffer[i]) : outsideString(buffer[i]);
    }
    return count;
  }

  /** Most of a body is ordinary characters inside strings, which only need counting. */
  private int skipPlainText(char[] buffer, int start, int end) {
    if (!inString || blanking || escapeCharsLeft != 0) {
      return start;
    }
    int limit = Math.min(end, start + MAX_TOKEN_CHARS - tokenLength);
    int i = start;
    while (i < limit && buffer[i] != '"' && buffer[i] != '\\') {
      i++;
    }
    tokenLength += i - start;
    return i;
  }

  private char insideString(char c) {
    if (escapeCharsLeft != 0) {
      escapeCharsLeft = escapeCharsLeft != AFTER_BACKSLASH ? escapeCharsLeft - 1 : c == 'u' ? 4 : 0;
    } else if (c == '"') {
      inString = false;
      tokenLength = 0;
      if (blanking) {
        blanking = false;
        return ' ';
      }
    } else {
      escapeCharsLeft = c == '\\' ? AFTER_BACKSLASH : 0;
      if (!blanking && ++tokenLength > MAX_TOKEN_CHARS) {
        blanking = true;
        return '"';
      }
    }
    return blanking && c != '\n' ? ' ' : c;
  }

  private char outsideString(char c) {
    boolean digit = c >= '0' && c <= '9';
    if (!digit && c != '.' && c != 'e' && c != 'E' && c != '+' && c != '-') {
      inString = c == '"';
      blanking = false;
      tokenLength = 0;
      return c;
    }
    if (blanking) {
      return ' ';
    }
    // A number is only valid if it ends with a digit.
    blanking = ++tokenLength >= MAX_TOKEN_CHARS && digit;
    return c;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
