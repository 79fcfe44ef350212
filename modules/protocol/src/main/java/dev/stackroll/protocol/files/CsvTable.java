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

/** Writes JSON rows as CSV (RFC 4180), in which a spreadsheet takes no cell for a formula. */
public record CsvTable(List<CsvTable.Column> columns) {
  /**
   * These start a formula, also in their full-width forms. Apostrophes in front are matched too, so
   * that reading can take off exactly the one that writing added.
   */
  private static final Pattern FORMULA =
      Pattern.compile("'*+(?:[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@＝＋－＠])");

  /** A missing or null value is an empty cell, and a list or an object is its JSON. */
  public record Column(String title, Function<JsonNode, JsonNode> value) {
    public static Column of(String name) {
      return new Column(name, row -> row.path(name));
    }

    public static Column of(String title, String object, String name) {
      return new Column(title, row -> row.path(object).path(name));
    }
  }

  public CsvTable {
    columns = List.copyOf(columns);
  }

  public String header() {
    return line(columns.stream().map(column -> escapeFormula(column.title())));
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
    return escapeFormula(value.isContainerNode() ? value.toString() : value.asText());
  }

  private static String escapeFormula(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  static String unescapeFormula(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }
}
