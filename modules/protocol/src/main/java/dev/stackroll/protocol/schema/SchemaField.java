package dev.stackroll.protocol.schema;

import org.jspecify.annotations.Nullable;

/**
 * A known key of a JSON object.
 *
 * @param name the stored spelling of the key
 * @param limit the most characters of a text, or the most {@linkplain BoundedValueReader weight} of
 *     a container
 * @param objectSchema the schema of the object, or of each object in the list
 */
public record SchemaField(String name, Type type, int limit, @Nullable ObjectSchema objectSchema) {
  enum Type {
    TEXT("text"),
    INTEGER("a whole number"),
    NUMBER("a finite number"),
    BOOLEAN("true or false"),
    OBJECT("an object"),
    OBJECTS("a list of objects"),
    TEXTS("a list of texts"),
    /** The sender chooses the keys of this object. */
    MAP("an object"),
    ANY("any value"),
    TAGS("a list, a map or text"),
    /** The server decides it, so what was sent is ignored. */
    SERVER_SET("left out"),
    /** This inner error would make the chain of errors too long, so it is dropped. */
    PAST_CHAIN_END("left out");

    final String description;

    Type(String description) {
      this.description = description;
    }
  }

  static SchemaField of(String name, Type type) {
    return new SchemaField(name, type, 0, null);
  }

  static SchemaField of(String name, Type type, int limit) {
    return new SchemaField(name, type, limit, null);
  }

  static SchemaField text(String name, int maxChars) {
    return new SchemaField(name, Type.TEXT, maxChars, null);
  }

  static SchemaField object(String name, ObjectSchema schema) {
    return new SchemaField(name, Type.OBJECT, 0, schema);
  }

  static SchemaField objects(String name, ObjectSchema schema, int maxWeight) {
    return new SchemaField(name, Type.OBJECTS, maxWeight, schema);
  }
}
