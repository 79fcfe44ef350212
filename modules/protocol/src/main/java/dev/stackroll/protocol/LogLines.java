package dev.stackroll.protocol;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;

/** Splits plain text into stripped, non-blank lines, without ever holding a long one whole. */
final class LogLines {
  /** More than a message keeps, so that the cut is noticed and noted. */
  private static final int MAX_CHARS = 2 * EventSchema.MESSAGE_CHARS;

  private LogLines() {}

  static void read(Reader text, Consumer<String> accept) throws IOException {
    var line = new StringBuilder();
    char[] chunk = new char[4096];
    for (int length; (length = text.read(chunk)) >= 0; ) {
      for (int i = 0; i < length; i++) {
        char c = chunk[i];
        if (c == '\n' || c == '\r') {
          end(line, accept);
        } else if (line.isEmpty() ? !Character.isWhitespace(c) : line.length() < MAX_CHARS) {
          line.append(c);
        }
      }
    }
    end(line, accept);
  }

  private static void end(StringBuilder line, Consumer<String> accept) {
    if (!line.isEmpty()) {
      accept.accept(line.toString().stripTrailing());
      line.setLength(0);
    }
  }
}
