package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads the lists that lie beside these classes: a row to a line, with bars between its cells. */
final class Tables {
  private Tables() {}

  static List<List<String>> read(String file) {
    try {
      return Resources.readLines(Resources.getResource(Tables.class, file), UTF_8).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(Splitter.on('|').trimResults()::splitToList)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
