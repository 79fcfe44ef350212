package dev.stackroll.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A known key of a JSON object.
 *
 * @param name its stored spelling
 * @param limit characters for text; for a container, its {@linkplain ValueReader weight}
 * @param shape of the object, or of each object in the list
 */
record Field(String name, Kind kind, int limit, @Nullable Shape shape) {
  enum Kind {
    TEXT("text"),
    INTEGER("a whole number"),
    NUMBER("a finite number"),
    BOOLEAN("true or false"),
    OBJECT("an object"),
    OBJECTS("a list of objects"),
    TEXTS("a list of texts"),
    /** An object whose keys are the sender's own. */
    MAP("an object"),
    ANY("any value"),
    TAGS("a list, a map or text"),
    /** The server decides it, so what was sent is ignored. */
    SERVER_SET("left out"),
    /** The link that would make a chain of errors too long. */
    PAST_CHAIN_END("left out");

    final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  static Field of(String name, Kind kind) {
    return new Field(name, kind, 0, null);
  }

  static Field of(String name, Kind kind, int limit) {
    return new Field(name, kind, limit, null);
  }

  static Field text(String name, int maxChars) {
    return new Field(name, Kind.TEXT, maxChars, null);
  }

  static Field object(String name, Shape shape) {
    return new Field(name, Kind.OBJECT, 0, shape);
  }

  static Field objects(String name, Shape shape, int maxWeight) {
    return new Field(name, Kind.OBJECTS, maxWeight, shape);
  }
}
