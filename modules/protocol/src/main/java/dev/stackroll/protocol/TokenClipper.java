package dev.stackroll.protocol;

import java.io.IOException;
import java.io.Reader;

/**
 * Ends overlong JSON strings, names and numbers early, because Jackson buffers each token whole.
 * The rest of such a token becomes spaces, so that positions in errors stay true.
 */
final class TokenClipper extends Reader {
  /** Far more than any text that is kept, since a string may hold a whole {@code @error}. */
  static final int MAX_TOKEN_CHARS = 256 * 1024;

  private static final int AFTER_BACKSLASH = -1;

  private final Reader in;
  private boolean inString;
  private boolean blanking;
  private int tokenLength;

  /** The hex digits that an escape still needs, or {@link #AFTER_BACKSLASH}. */
  private int escape;

  TokenClipper(Reader in) {
    this.in = in;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      buffer[i] = inString ? insideString(buffer[i]) : outsideString(buffer[i]);
    }
    return count;
  }

  private char insideString(char c) {
    if (escape != 0) {
      escape = escape != AFTER_BACKSLASH ? escape - 1 : c == 'u' ? 4 : 0;
    } else if (c == '"') {
      inString = false;
      tokenLength = 0;
      if (blanking) {
        blanking = false;
        return ' ';
      }
    } else {
      escape = c == '\\' ? AFTER_BACKSLASH : 0;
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
