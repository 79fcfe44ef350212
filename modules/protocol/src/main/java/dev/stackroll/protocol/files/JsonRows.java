package dev.stackroll.protocol.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON Lines, where a broken line costs only itself, and arrays and objects that span lines.
 */
final class JsonRows {
  private static final ObjectReader WHOLE =
      Json.MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final @Nullable Kind kind;
  private final boolean isByLine;

  /** Takes the start of the file. */
  JsonRows(String opening, @Nullable Kind kind) {
    this.kind = kind;
    List<String> lines = opening.lines().filter(line -> !line.isBlank()).limit(2).toList();
    // Either may be the broken one, but an object that spans lines starts no other at the margin.
    isByLine =
        lines.get(0).strip().startsWith("{")
            && (lines.size() == 1
                ? isWhole(lines.get(0))
                : lines.get(1).startsWith("{") || isWhole(lines.get(0)));
  }

  private static boolean isWhole(String line) {
    try {
      return WHOLE.readTree(line).isObject();
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  void read(RowText text, Consumer<FileRow> rows) throws IOException {
    if (isByLine) {
      readLines(text, rows);
    } else {
      readValues(text, rows);
    }
  }

  private void readLines(RowText text, Consumer<FileRow> rows) throws IOException {
    var lines = new BufferedReader(text);
    long number = 1;
    for (String line; (line = lines.readLine()) != null; text.startRow(++number)) {
      try {
        if (!line.isBlank()) {
          add(number, WHOLE.readTree(line), rows);
        }
      } catch (JsonProcessingException e) {
        rows.accept(FileRow.faulty(number, "The line is not valid JSON."));
      }
    }
  }

  private void readValues(RowText text, Consumer<FileRow> rows) throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      try {
        for (JsonToken token; (token = parser.nextToken()) != null; ) {
          boolean isOuterBracket =
              token == JsonToken.END_ARRAY
                  || (token == JsonToken.START_ARRAY
                      && parser.getParsingContext().getParent().inRoot());
          if (!isOuterBracket) {
            long line = parser.currentTokenLocation().getLineNr();
            text.startRow(line);
            add(line, parser.readValueAsTree(), rows);
          }
        }
      } catch (JsonProcessingException e) {
        throw new Problem(
            Problem.Code.INVALID_BODY,
            "The JSON is broken on line %d.".formatted(parser.currentLocation().getLineNr()),
            e);
      }
    }
  }

  private void add(long line, @Nullable JsonNode value, Consumer<FileRow> rows) {
    rows.accept(
        value instanceof ObjectNode event
            ? FileRow.of(line, kind != null ? kind : Kind.of(event::has), event)
            : FileRow.faulty(line, "An event must be a JSON object."));
  }
}
