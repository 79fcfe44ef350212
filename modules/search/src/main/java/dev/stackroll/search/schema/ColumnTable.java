package dev.stackroll.search.schema;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.mapping.Property;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The columns of one index, from which both its mapping and its documents follow. */
public final class ColumnTable<T> {
  /** Reads a column's value from a record, or null if it has none. */
  public interface SingleValue<T> {
    @Nullable Object of(T record);
  }

  /** Reads a column's values from a record. Nulls are passed over. */
  interface MultiValue<T> {
    void each(T record, Consumer<@Nullable Object> values);
  }

  private final Column.Side side;
  private final Map<Column, MultiValue<T>> columns = new LinkedHashMap<>();

  ColumnTable(Column.Side side) {
    this.side = side;
  }

  Column addColumn(String name, Column.Kind kind, SingleValue<T> source) {
    Column column = new Column(side, name, kind, false);
    columns.put(column, (record, values) -> values.accept(source.of(record)));
    return column;
  }

  Column addRepeatedColumn(String name, Column.Kind kind, MultiValue<T> source) {
    Column column = new Column(side, name, kind, true);
    columns.put(column, source);
    return column;
  }

  /** Holds a release both with and without its padding, since a pattern may spell it either way. */
  Column addReleaseColumn(String name, SingleValue<T> source) {
    return addRepeatedColumn(
        name,
        Column.Kind.CASELESS,
        (record, spellings) -> {
          if (source.of(record) instanceof String release) {
            Terms.spellingsOfRelease(release).forEach(spellings);
          }
        });
  }

  /** Gives a copy that has one more column, with which a later format can be tried out. */
  public ColumnTable<T> plus(String name, Column.Kind kind, SingleValue<T> source) {
    var wider = new ColumnTable<T>(side);
    wider.columns.putAll(columns);
    wider.addColumn(name, kind, source);
    return wider;
  }

  /** Gives the mapping of each column, by its name. */
  public Map<String, Property> properties() {
    Map<String, Property> properties = new LinkedHashMap<>();
    columns.keySet().forEach(column -> properties.put(column.name(), propertyOf(column.kind())));
    return properties;
  }

  public static Property propertyOf(Column.Kind kind) {
    return Property.of(
        type ->
            switch (kind) {
              case EXACT, CASELESS, DATA -> type.keyword(field -> field);
              case WORDS ->
                  type.keyword(field -> field.index(false).fields("words", wordsProperty()));
              case PAYLOAD -> type.text(field -> field.index(false));
              case HASH -> type.long_(field -> field.index(false));
              case LONG -> type.long_(field -> field);
              case DOUBLE -> type.double_(field -> field);
              case DATE -> type.date(field -> field.format("epoch_millis"));
              case BOOLEAN -> type.boolean_(field -> field);
            });
  }

  private static Property wordsProperty() {
    return Property.of(type -> type.text(field -> field.analyzer("whitespace").norms(false)));
  }

  /** Gives the values as the record has them, before they are normalised. */
  public List<Object> valuesOf(Column column, T record) {
    List<Object> values = new ArrayList<>();
    requireNonNull(columns.get(column))
        .each(record, value -> Optional.ofNullable(value).ifPresent(values::add));
    return values;
  }

  public byte[] document(T record) {
    return document(record, json -> {});
  }

  /** The extra fields are those that are not columns of the table. */
  public byte[] document(T record, Json.Writing extra) {
    // The values come first, since a column that writes JSON would find the buffers in use.
    List<Object> values = new ArrayList<>(2 * columns.size());
    int[] starts = new int[columns.size() + 1];
    int done = 0;
    for (var entry : columns.entrySet()) {
      entry.getValue().each(record, value -> add(entry.getKey(), value, values));
      starts[++done] = values.size();
    }
    return Json.write(
        json -> {
          json.writeStartObject();
          int place = 0;
          for (Column column : columns.keySet()) {
            write(column, values.subList(starts[place], starts[++place]), json);
          }
          extra.to(json);
          json.writeEndObject();
        });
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
      // Adding zero turns -0.0, which Elasticsearch sets apart, into 0.0.
      json.writeNumber(number + 0.0);
    } else {
      json.writeNumber(
          value instanceof Instant date ? date.toEpochMilli() : ((Number) value).longValue());
    }
  }
}
