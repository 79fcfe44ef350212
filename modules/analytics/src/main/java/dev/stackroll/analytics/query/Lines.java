package dev.stackroll.analytics.query;

import dev.stackroll.search.condition.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Packs many rows into one cell of a result, as lines of fields. So the engine's limit of 10,000
 * rows cuts none off, and the number of documents bounds the reply. Equal lines would become one.
 */
final class Lines {
  /** No dimension holds a control character. */
  private static final char GAP = '\u001f';

  private static final String NULL = "\u001e";
  private static final String COLUMN = "lines";

  private final String line;
  private int place;

  private Lines(String line) {
    this.line = line;
  }

  /** Has the engine gather a line for each row, by the groups. */
  static void write(Statement statement, List<String> fields, List<String> groups) {
    List<String> texts = new ArrayList<>();
    String missing = statement.bind(NULL);
    // In two steps, since COALESCE is slow on anything but a column.
    for (String field : fields) {
      String text = "field" + texts.size();
      statement.pipe("EVAL %s = TO_STRING(%s)", text, field);
      texts.add("COALESCE(%s, %s)".formatted(text, missing));
    }
    String gap = statement.bind(String.valueOf(GAP));
    statement
        .pipe("EVAL line = CONCAT(%s, %s)", String.join(", " + gap + ", ", texts), gap)
        .pipe("STATS %s = VALUES(line)%s", COLUMN, by(groups));
  }

  static String by(List<String> groups) {
    return groups.isEmpty() ? "" : " BY " + String.join(", ", groups);
  }

  static Stream<Lines> in(dev.stackroll.search.query.Row row) {
    return row.texts(COLUMN).map(Lines::new);
  }

  /** The next field, which is 0 if it was null. */
  long number() {
    int start = place;
    int end = endOfField();
    return line.startsWith(NULL, start) ? 0 : Long.parseLong(line, start, end, 10);
  }

  /** The next field. */
  @Nullable String text() {
    int start = place;
    int end = endOfField();
    return line.startsWith(NULL, start) ? null : line.substring(start, end);
  }

  private int endOfField() {
    int end = line.indexOf(GAP, place);
    place = end + 1;
    return end;
  }
}
