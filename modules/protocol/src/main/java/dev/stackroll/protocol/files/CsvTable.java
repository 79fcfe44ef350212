package dev.stackroll.protocol.files;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Writes JSON rows as lines of RFC 4180, in which no cell is a formula. */
public record CsvTable(List<CsvTable.Column> columns) {
  /**
   * What a spreadsheet takes for the start of a formula, also at full width. Apostrophes in front
   * are matched too, so that reading can take off exactly the one that writing added.
   */
  private static final Pattern FORMULA =
      Pattern.compile("'*+(?:[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@＝＋－＠])");

  /** A missing or null value is an empty cell, and a list or an object is its JSON. */
  public record Column(String title, Function<JsonNode, JsonNode> value) {
    /** The row's field of this name. */
    public static Column of(String name) {
      return new Column(name, row -> row.path(name));
    }

    /** A field of one of the row's objects. */
    public static Column of(String title, String object, String name) {
      return new Column(title, row -> row.path(object).path(name));
    }
  }

  public CsvTable {
    columns = List.copyOf(columns);
  }

  public String header() {
    return line(columns.stream().map(column -> guarded(column.title())));
  }

  public String line(JsonNode row) {
    return line(columns.stream().map(column -> cell(column.value().apply(row))));
  }

  private static String line(Stream<@Nullable String> cells) {
    var line = new StringBuilder();
    try {
      CSVFormat.RFC4180.printRecord(line, cells.toArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toString();
  }

  private static @Nullable String cell(JsonNode value) {
    if (value.isMissingNode() || value.isNull()) {
      return null;
    }
    if (value.isNumber()) {
      return value.decimalValue().stripTrailingZeros().toPlainString();
    }
    return guarded(value.isContainerNode() ? value.toString() : value.asText());
  }

  private static String guarded(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  /** The text that a cell was written from. */
  static String unguarded(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }
}
