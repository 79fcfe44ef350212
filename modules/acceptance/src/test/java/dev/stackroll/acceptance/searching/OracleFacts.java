package dev.stackroll.acceptance.searching;

import com.google.common.collect.Iterables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the oracle knows of one event or stack: the values of each field, by its filter name. */
final class OracleFacts {
  private final Map<String, List<Object>> values = new HashMap<>();
  private final @Nullable OracleFacts stack;

  private OracleFacts(@Nullable OracleFacts stack) {
    this.stack = stack;
  }

  static OracleFacts ofStack() {
    return new OracleFacts(null);
  }

  static OracleFacts ofEventIn(OracleFacts stack) {
    return new OracleFacts(stack);
  }

  /** Gives a copy of a stack that lacks some fields. */
  OracleFacts without(String... fields) {
    var copy = new OracleFacts(null);
    copy.values.putAll(values);
    List.of(fields).forEach(copy.values::remove);
    return copy;
  }

  /** Gives a copy of an event that has another stack. */
  OracleFacts in(OracleFacts otherStack) {
    var copy = new OracleFacts(otherStack);
    copy.values.putAll(values);
    return copy;
  }

  /** An event's stack, or a stack itself. */
  OracleFacts stack() {
    return stack == null ? this : stack;
  }

  /** Text is kept as it is stored, with U+FFFD for U+0000. Null adds nothing. */
  void add(String field, @Nullable Object value) {
    if (value != null) {
      values
          .computeIfAbsent(field, key -> new ArrayList<>())
          .add(value instanceof String text ? text.replace('\0', '\uFFFD') : value);
    }
  }

  void set(String field, @Nullable Object value) {
    values.remove(field);
    add(field, value);
  }

  boolean has(String field) {
    return values.containsKey(field);
  }

  <T> List<T> all(String field, Class<T> type) {
    return values.getOrDefault(field, List.of()).stream()
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** A loop, since the largest filters ask this tens of millions of times. */
  <T> boolean any(String field, Class<T> type, Predicate<T> test) {
    for (Object value : values.getOrDefault(field, List.of())) {
      if (type.isInstance(value) && test.test(type.cast(value))) {
        return true;
      }
    }
    return false;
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
