package dev.stackroll.protocol.body;

import dev.stackroll.protocol.schema.EventSchema;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;

/** Splits plain text into stripped, non-blank lines, without ever holding a long one whole. */
final class LogLineSplitter {
  /** This is more than a message keeps, so that the reader notices the cut and notes it. */
  private static final int MAX_CHARS = 2 * EventSchema.MESSAGE_CHARS;

  private LogLineSplitter() {}

  static void split(Reader text, Consumer<String> onLine) throws IOException {
    var line = new StringBuilder();
    char[] chunk = new char[4096];
    for (int length; (length = text.read(chunk)) >= 0; ) {
      for (int i = 0; i < length; i++) {
        char c = chunk[i];
        if (c == '\n' || c == '\r') {
          endLine(line, onLine);
        } else if (line.isEmpty() ? !Character.isWhitespace(c) : line.length() < MAX_CHARS) {
          line.append(c);
        }
      }
    }
    endLine(line, onLine);
  }

  private static void endLine(StringBuilder line, Consumer<String> onLine) {
    if (!line.isEmpty()) {
      onLine.accept(line.toString().stripTrailing());
      line.setLength(0);
    }
  }
}
