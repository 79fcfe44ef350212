package dev.stackroll.search.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The columns of one index, from which both its mapping and its documents follow. */
public final class Table<T> {
  /** A column's value in a record, if it has one. */
  interface One<T> {
    @Nullable Object of(T record);
  }

  /** A column's values in a record. Nulls are passed over. */
  interface Many<T> {
    void each(T record, Consumer<@Nullable Object> values);
  }

  /** Writes fields that are no columns. */
  public interface Extra {
    void write(JsonGenerator json) throws IOException;
  }

  private static final int USUAL_DOCUMENT_BYTES = 4_096;

  private final Column.Side side;
  private final Map<Column, Many<T>> columns = new LinkedHashMap<>();

  Table(Column.Side side) {
    this.side = side;
  }

  Column one(String name, Column.Kind kind, One<T> source) {
    Column column = new Column(side, name, kind, false);
    columns.put(column, (record, values) -> values.accept(source.of(record)));
    return column;
  }

  Column many(String name, Column.Kind kind, Many<T> source) {
    Column column = new Column(side, name, kind, true);
    columns.put(column, source);
    return column;
  }

  public ObjectNode mapping() {
    ObjectNode mapping = Json.object().put("dynamic", "strict");
    ObjectNode properties = mapping.putObject("properties");
    columns.keySet().forEach(column -> map(column.kind(), properties.putObject(column.name())));
    return mapping;
  }

  private static void map(Column.Kind kind, ObjectNode field) {
    switch (kind) {
      case EXACT, WHOLE, DATA -> field.put("type", "keyword");
      case WORDS ->
          field
              .put("type", "keyword")
              .put("index", false)
              .withObject("/fields/words")
              .put("type", "text")
              .put("analyzer", "whitespace")
              .put("norms", false);
      case PAYLOAD -> field.put("type", "text").put("index", false);
      case HASH -> field.put("type", "long").put("index", false);
      case LONG -> field.put("type", "long");
      case DOUBLE -> field.put("type", "double");
      case DATE -> field.put("type", "date").put("format", "epoch_millis");
      case BOOLEAN -> field.put("type", "boolean");
    }
  }

  /** As the record has them, before they are normalised. */
  public List<Object> valuesOf(Column column, T record) {
    List<Object> values = new ArrayList<>();
    requireNonNull(columns.get(column))
        .each(record, value -> Optional.ofNullable(value).ifPresent(values::add));
    return values;
  }

  public byte[] document(T record) {
    return document(record, json -> {});
  }

  public byte[] document(T record, Extra extra) {
    var bytes = new ByteArrayOutputStream(USUAL_DOCUMENT_BYTES);
    List<Object> values = new ArrayList<>();
    try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
      json.writeStartObject();
      for (var entry : columns.entrySet()) {
        values.clear();
        entry.getValue().each(record, value -> add(entry.getKey(), value, values));
        write(entry.getKey(), values, json);
      }
      extra.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void add(Column column, @Nullable Object value, List<Object> values) {
    if (value != null) {
      values.add(value instanceof String text ? column.normalise(text) : value);
    }
  }

  private static void write(Column column, List<Object> values, JsonGenerator json)
      throws IOException {
    if (values.isEmpty()) {
      return;
    }
    json.writeFieldName(column.name());
    if (values.size() == 1) {
      write(values.get(0), json);
      return;
    }
    json.writeStartArray();
    for (Object value : values) {
      write(value, json);
    }
    json.writeEndArray();
  }

  private static void write(Object value, JsonGenerator json) throws IOException {
    if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Double number) {
      json.writeNumber(
          number + 0.0); // Adding zero turns -0.0, which the engine sets apart, into 0.0.
    } else {
      json.writeNumber(
          value instanceof Instant date ? date.toEpochMilli() : ((Number) value).longValue());
    }
  }
}
