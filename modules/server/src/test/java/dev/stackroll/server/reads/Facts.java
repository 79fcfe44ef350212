package dev.stackroll.server.reads;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the oracle knows of one event or stack: the values of each field, by its filter name. */
final class Facts {
  private final ListMultimap<String, Object> values = ArrayListMultimap.create();
  private final @Nullable Facts stack;

  private Facts(@Nullable Facts stack) {
    this.stack = stack;
  }

  static Facts ofStack() {
    return new Facts(null);
  }

  static Facts ofEventIn(Facts stack) {
    return new Facts(stack);
  }

  /** An event's stack, or a stack itself. */
  Facts stack() {
    return stack == null ? this : stack;
  }

  /** Text is kept as it is stored, with U+FFFD for U+0000. Null adds nothing. */
  void add(String field, @Nullable Object value) {
    if (value != null) {
      values.put(field, value instanceof String text ? text.replace('\0', '\uFFFD') : value);
    }
  }

  void set(String field, @Nullable Object value) {
    values.removeAll(field);
    add(field, value);
  }

  boolean has(String field) {
    return values.containsKey(field);
  }

  <T> List<T> all(String field, Class<T> type) {
    return values.get(field).stream().filter(type::isInstance).map(type::cast).toList();
  }

  List<String> texts(String field) {
    return all(field, String.class);
  }

  String text(String field) {
    return Iterables.getOnlyElement(texts(field));
  }

  Instant instant(String field) {
    return Iterables.getOnlyElement(all(field, Instant.class));
  }

  long number(String field) {
    return Iterables.getOnlyElement(all(field, Number.class)).longValue();
  }

  String id() {
    return text("id");
  }
}
