package dev.stackroll.analytics.query.raw;

import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of many rows that Elasticsearch has packed into a single cell of its reply, as a line of
 * fields. Packing avoids ES|QL's limit of 10,000 rows, so only the number of documents bounds the
 * reply. Equal lines collapse into one, so the fields must identify the row.
 */
public final class PackedLine {
  /** No dimension holds a control character, and JSON has short escapes for these. */
  private static final char SEPARATOR = '\t';

  /** A field that has this text is read as null. */
  public static final String NULL = "\n";

  private static final char NUMBER_SEPARATOR = ',';
  private static final String COLUMN = "lines";

  private final String line;
  private int offset;

  private PackedLine(String line) {
    this.line = line;
  }

  /** Has Elasticsearch write a line for each row, and gather the lines of each group in a cell. */
  public static void write(EsqlStatement statement, List<String> fields, List<String> groups) {
    writeFields(statement, fields).pipe("STATS %s = VALUES(line)%s", COLUMN, byClause(groups));
  }

  /**
   * Ends each line with the numbers of a column, which must have at least one. They are joined by
   * {@code MV_CONCAT}, since {@code CONCAT} fails past 1 MiB.
   */
  public static void writeWithNumbers(EsqlStatement statement, List<String> fields, String column) {
    writeFields(statement, fields)
        .pipe(
            "EVAL line = MV_CONCAT(MV_APPEND(line, TO_STRING(%s)), \"%s\")",
            column, NUMBER_SEPARATOR)
        .pipe("STATS %s = VALUES(line)", COLUMN);
  }

  private static EsqlStatement writeFields(EsqlStatement statement, List<String> fields) {
    List<String> texts = new ArrayList<>();
    String missing = statement.bind(NULL);
    // This takes two steps, since COALESCE is slow on anything but a column.
    for (String field : fields) {
      String text = "field" + texts.size();
      statement.pipe("EVAL %s = TO_STRING(%s)", text, field);
      texts.add("COALESCE(%s, %s)".formatted(text, missing));
    }
    String separator = statement.bind(String.valueOf(SEPARATOR));
    return statement.pipe(
        "EVAL line = CONCAT(%s, %s)", String.join(", " + separator + ", ", texts), separator);
  }

  static String byClause(List<String> groups) {
    return groups.isEmpty() ? "" : " BY " + String.join(", ", groups);
  }

  public static Stream<PackedLine> allIn(EsqlRow row) {
    return row.texts(COLUMN).map(PackedLine::new);
  }

  /** A null field is read as 0. */
  public long nextNumber() {
    int start = offset;
    int end = endOfField();
    return line.startsWith(NULL, start) ? 0 : Long.parseLong(line, start, end, 10);
  }

  /** Gives the numbers that {@link #writeWithNumbers} put after the fields. */
  public LongStream remainingNumbers() {
    LongStream.Builder numbers = LongStream.builder();
    while (offset < line.length()) {
      int start = offset + 1;
      int next = line.indexOf(NUMBER_SEPARATOR, start);
      offset = next < 0 ? line.length() : next;
      numbers.add(Long.parseLong(line, start, offset, 10));
    }
    return numbers.build();
  }

  public @Nullable String nextText() {
    int start = offset;
    int end = endOfField();
    return line.startsWith(NULL, start) ? null : line.substring(start, end);
  }

  private int endOfField() {
    int end = line.indexOf(SEPARATOR, offset);
    offset = end + 1;
    return end;
  }
}
