package dev.stackroll.protocol.files;

import dev.stackroll.model.Problem;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;

/** Limits the length of each row of a file, so that an unclosed quote cannot fill the heap. */
final class RowLimitedReader extends FilterReader {
  /** This is what the server accepts in one post by default. */
  private static final int MAX_ROW_CHARS = 10 << 20;

  private final BufferedReader lines;
  private long line = 1;
  private long charsInRow;

  RowLimitedReader(BufferedReader lines) {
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
