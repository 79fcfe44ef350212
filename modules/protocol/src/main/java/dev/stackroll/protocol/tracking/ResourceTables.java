package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads a resource of this package that has a row on each line, and bars between its cells. */
final class ResourceTables {
  private ResourceTables() {}

  static List<List<String>> read(String file) {
    try {
      return Resources.readLines(Resources.getResource(ResourceTables.class, file), UTF_8).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(Splitter.on('|').trimResults()::splitToList)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
