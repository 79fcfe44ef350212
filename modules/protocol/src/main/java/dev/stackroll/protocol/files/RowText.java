package dev.stackroll.protocol.files;

import dev.stackroll.model.Problem;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;

/** A file's text, of which no one row may fill the heap. */
final class RowText extends FilterReader {
  /** What the server takes in one post, by default. */
  private static final int MAX_ROW_CHARS = 10 << 20;

  private final BufferedReader lines;
  private long line = 1;
  private long charsInRow;

  RowText(BufferedReader lines) {
    super(lines);
    this.lines = lines;
  }

  void startRow(long onLine) {
    line = onLine;
    charsInRow = 0;
  }

  void skipLine() throws IOException {
    lines.readLine();
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = in.read(into, offset, length);
    charsInRow += count;
    if (charsInRow > MAX_ROW_CHARS) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "The row on line %d is longer than the limit of %d characters. A quote in it may be open."
              .formatted(line, MAX_ROW_CHARS));
    }
    return count;
  }
}
