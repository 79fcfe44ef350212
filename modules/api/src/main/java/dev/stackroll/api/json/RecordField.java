package dev.stackroll.api.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Primitives;
import dev.stackroll.model.Json;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One component of a request or reply record, as callers see it.
 *
 * @param type the component's type, unless {@link Property#as} gives another
 */
public record RecordField(
    String name, JavaType type, Property property, RecordComponent component) {
  /** Supplies the annotation's defaults to components that do not carry it. */
  private record Unannotated(@Property String value) {}

  private static final ClassValue<List<RecordField>> BY_RECORD =
      new ClassValue<>() {
        @Override
        protected List<RecordField> computeValue(Class<?> type) {
          return Stream.of(type.getRecordComponents()).map(RecordField::describe).toList();
        }
      };

  public static final RecordField PLAIN = of(Unannotated.class).get(0);

  public static List<RecordField> of(Class<?> record) {
    return BY_RECORD.get(record);
  }

  /** Lists the fields that a request may have, with those of embedded records in their place. */
  public static List<RecordField> ofRequest(Class<?> record) {
    return of(record).stream()
        .filter(field -> !field.property.readOnly())
        .flatMap(
            field ->
                field.isEmbedded()
                    ? ofRequest(field.type.getRawClass()).stream()
                    : Stream.of(field))
        .toList();
  }

  private static RecordField describe(RecordComponent component) {
    Property property = component.getAnnotation(Property.class);
    if (property == null) {
      property = PLAIN.property;
    }
    JavaType type =
        ApiJson.MAPPER.constructType(
            property.as() == void.class ? component.getGenericType() : property.as());
    JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
    return new RecordField(
        renamed != null
            ? renamed.value()
            : PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(component.getName()),
        type,
        property,
        component);
  }

  /** Gives the component of a record that JSON shows as one bare value, such as an address. */
  public static Optional<RecordField> bareValueOf(Class<?> type) {
    return type.isRecord()
        ? of(type).stream().filter(field -> field.has(JsonValue.class)).findAny()
        : Optional.empty();
  }

  public boolean has(Class<? extends Annotation> annotation) {
    return component.getAccessor().isAnnotationPresent(annotation);
  }

  /** The fields of an embedded record stand beside those of the record that holds it. */
  public boolean isEmbedded() {
    return has(JsonUnwrapped.class) || component.getType().isAnnotationPresent(InQuery.class);
  }

  public boolean isNullable() {
    return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  /** Says whether a request may leave the field out for another reason than being nullable. */
  public boolean isOptional() {
    Schema schema = component.getDeclaringRecord().getAnnotation(Schema.class);
    return property.optional()
        || !property.byDefault().isEmpty()
        || (schema != null && schema.optional());
  }

  /** Reads a default or an example from its annotation, as a value of this field's type. */
  public JsonNode literal(String text) {
    return type.hasRawClass(String.class) || type.isEnumType()
        ? TextNode.valueOf(text)
        : Json.read(text);
  }

  /** Gives the JSON from which Jackson fills a component that is left out and is not nullable. */
  JsonNode whenLeftOut() {
    String text = property.byDefault();
    if (text.isEmpty() && type.isContainerType()) {
      return Json.array();
    }
    return literal(type.isEnumType() ? text.toUpperCase(Locale.ROOT) : text);
  }

  /** Says what a value of the field must be, as the end of a sentence. */
  String expectation(JavaType expected) {
    if (expected.isMapLikeType()) {
      return "an object with any of: "
          + String.join(", ", ApiJson.keys(expected.getKeyType().getRawClass()));
    }
    if (expected.isContainerType()) {
      if (expected.getContentType().hasRawClass(String.class)) {
        // The lists whose entries are taken exactly are those that name dimensions and events.
        return property.exact() ? "a list of names" : "a list of strings";
      }
      return has(NumericId.class)
          ? "a list of ids, such as [\"1\"]"
          : "a list in which each entry is " + expectation(expected.getContentType());
    }
    Class<?> raw = Primitives.wrap(expected.getRawClass());
    if (raw.isEnum()) {
      return "one of " + String.join(", ", ApiJson.keys(raw));
    }
    if (raw.isRecord()) {
      return "an object with any of: " + String.join(", ", BodyReader.fieldNames(raw));
    }
    if (raw == String.class) {
      return property.max() == Property.UNBOUNDED
          ? "text that is not blank"
          : "text of %d to %d characters".formatted(minLength(), property.max());
    }
    if (raw == Integer.class) {
      return "a whole number from %d to %d".formatted(property.min(), max());
    }
    if (raw == Long.class) {
      return "a whole number, %d or more".formatted(property.min());
    }
    return raw == Boolean.class ? "true or false" : "a number above " + property.min();
  }

  boolean allows(int numberOrLength) {
    return numberOrLength >= property.min() && numberOrLength <= max();
  }

  private int minLength() {
    return property.min() == Property.UNBOUNDED ? 1 : property.min();
  }

  private int max() {
    return property.max() == Property.UNBOUNDED ? Integer.MAX_VALUE : property.max();
  }
}
