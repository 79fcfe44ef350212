package dev.stackroll.protocol.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CharSource;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The events of a JSON, JSON Lines or CSV file. It is read twice, in constant memory: first to
 * settle how it spells dates and numbers, so that nothing is sent from a file that is then refused.
 */
public final class EventFile {
  /** Holds a header and whatever is above it. */
  private static final int OPENING_CHARS = 256 * 1024;

  private static final Pattern JSON_START = Pattern.compile("\\s*+(?:\\{|\\[\\s*+[{\\]])");

  private final CharSource text;
  private final Dates dates;
  private final Numbers numbers;
  private final @Nullable JsonRows json;
  private final @Nullable CsvRows csv;
  private long rowCount;

  /**
   * Throws a {@link Problem} if the file as a whole cannot be read. The notices say what was
   * concluded.
   */
  public EventFile(CharSource text, FileOptions options, Consumer<String> notices)
      throws IOException {
    this.text = text;
    dates = new Dates(options);
    numbers = new Numbers(options);
    String opening = opening();
    if (opening.isBlank()) {
      throw new Problem(Problem.Code.INVALID_BODY, "The file is empty.");
    }
    json = JSON_START.matcher(opening).lookingAt() ? new JsonRows(opening, options.kind()) : null;
    csv = json == null ? new CsvRows(opening, options.kind()) : null;
    survey();
    dates.settle(notices);
    numbers.settle(notices);
  }

  private String opening() throws IOException {
    try (Reader reader = text.openStream()) {
      CharBuffer start = CharBuffer.allocate(OPENING_CHARS);
      while (start.hasRemaining() && reader.read(start) >= 0) {
        // One read may give less than there is.
      }
      return start.flip().toString();
    }
  }

  private void survey() throws IOException {
    boolean amongSemicolons = csv != null && csv.hasSemicolons();
    walk(
        cell -> {
          numbers.survey(cell, amongSemicolons);
          return 0.0;
        },
        row -> {
          rowCount++;
          if (row.event() != null) {
            dates.survey(row.event().path("date").asText());
          }
        });
  }

  public long rowCount() {
    return rowCount;
  }

  public void read(Consumer<FileRow> rows) throws IOException {
    walk(numbers::read, row -> rows.accept(withIsoDate(row)));
  }

  private FileRow withIsoDate(FileRow row) {
    ObjectNode event = row.event();
    try {
      if (event != null && event.path("date").isTextual()) {
        event.put("date", dates.read(event.path("date").asText()));
      }
      return row;
    } catch (Problem fault) {
      return FileRow.faulty(row.line(), fault.getMessage());
    }
  }

  private void walk(Function<String, Double> cells, Consumer<FileRow> rows) throws IOException {
    try (var reader = new RowText(text.openBufferedStream())) {
      if (json != null) {
        json.read(reader, rows);
      } else {
        requireNonNull(csv).read(reader, cells, rows);
      }
    }
  }
}
