package dev.stackroll.analytics.query.raw;

import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of many rows that Elasticsearch has packed into a single cell of its reply, as a line of
 * fields. Packing avoids ES|QL's limit of 10,000 rows, so only the number of documents bounds the
 * reply. Equal lines collapse into one, so the fields must identify the row.
 */
public final class PackedLine {
  /** No dimension holds a control character. */
  private static final char SEPARATOR = '\u001f';

  private static final String NULL = "\u001e";
  private static final String COLUMN = "lines";

  private final String line;
  private int offset;

  private PackedLine(String line) {
    this.line = line;
  }

  /** Has Elasticsearch write a line for each row, and gather the lines of each group in a cell. */
  public static void write(EsqlStatement statement, List<String> fields, List<String> groups) {
    List<String> texts = new ArrayList<>();
    String missing = statement.bind(NULL);
    // This takes two steps, since COALESCE is slow on anything but a column.
    for (String field : fields) {
      String text = "field" + texts.size();
      statement.pipe("EVAL %s = TO_STRING(%s)", text, field);
      texts.add("COALESCE(%s, %s)".formatted(text, missing));
    }
    String separator = statement.bind(String.valueOf(SEPARATOR));
    statement
        .pipe("EVAL line = CONCAT(%s, %s)", String.join(", " + separator + ", ", texts), separator)
        .pipe("STATS %s = VALUES(line)%s", COLUMN, byClause(groups));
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
