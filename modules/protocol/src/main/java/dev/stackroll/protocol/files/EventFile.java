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
 * Reads the events of a JSON, JSON Lines or CSV file in constant memory. A first pass decides how
 * the file spells dates and numbers, so that nothing is sent from a file that is then refused.
 */
public final class EventFile {
  /** This is enough to hold a header and whatever is above it. */
  private static final int OPENING_CHARS = 256 * 1024;

  private static final Pattern JSON_START = Pattern.compile("\\s*+(?:\\{|\\[\\s*+[{\\]])");

  private final CharSource text;
  private final FileDateParser dates;
  private final FileNumberParser numbers;
  private final @Nullable JsonRowReader json;
  private final @Nullable CsvRowReader csv;
  private long rowCount;

  /**
   * Makes the first pass, and tells {@code notices} what it concluded.
   *
   * @throws Problem if the file as a whole cannot be read
   */
  public EventFile(CharSource text, ImportOptions options, Consumer<String> notices)
      throws IOException {
    this.text = text;
    dates = new FileDateParser(options);
    numbers = new FileNumberParser(options);
    String opening = readOpening();
    if (opening.isBlank()) {
      throw Problem.invalidBody("The file is empty.");
    }
    json =
        JSON_START.matcher(opening).lookingAt() ? new JsonRowReader(opening, options.kind()) : null;
    csv = json == null ? new CsvRowReader(opening, options.kind()) : null;
    observeAllRows();
    dates.decideNotation(notices);
    numbers.decideNotation(notices);
  }

  private String readOpening() throws IOException {
    try (Reader reader = text.openStream()) {
      CharBuffer start = CharBuffer.allocate(OPENING_CHARS);
      while (start.hasRemaining() && reader.read(start) >= 0) {
        // One read may give less than there is.
      }
      return start.flip().toString();
    }
  }

  private void observeAllRows() throws IOException {
    boolean amongSemicolons = csv != null && csv.hasSemicolons();
    forEachRow(
        cell -> {
          numbers.observe(cell, amongSemicolons);
          return 0.0;
        },
        row -> {
          rowCount++;
          if (row.event() != null) {
            dates.observe(row.event().path("date").asText());
          }
        });
  }

  public long rowCount() {
    return rowCount;
  }

  public void read(Consumer<FileRow> rows) throws IOException {
    forEachRow(numbers::read, row -> rows.accept(withIsoDate(row)));
  }

  private FileRow withIsoDate(FileRow row) {
    ObjectNode event = row.event();
    try {
      if (event != null && event.path("date").isTextual()) {
        event.put("date", dates.toIso(event.path("date").asText()));
      }
      return row;
    } catch (Problem fault) {
      return FileRow.faulty(row.line(), fault.getMessage());
    }
  }

  private void forEachRow(Function<String, Double> cells, Consumer<FileRow> rows)
      throws IOException {
    try (var reader = new RowLimitedReader(text.openBufferedStream())) {
      if (json != null) {
        json.read(reader, rows);
      } else {
        requireNonNull(csv).read(reader, cells, rows);
      }
    }
  }
}
