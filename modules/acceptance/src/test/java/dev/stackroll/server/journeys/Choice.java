package dev.stackroll.server.journeys;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.function.Predicate;

/** Events as the API is told of them, and as the test tells them. */
record Choice(Map<String, Object> json, Predicate<Deed> test) {
  static Choice of(String event) {
    return new Choice(Map.of("event", event), deed -> deed.is(event));
  }

  Choice where(String filter, Predicate<Deed> holds) {
    return new Choice(with("filter", filter), test.and(holds));
  }

  Map<String, Object> with(String field, Object value) {
    return ImmutableMap.<String, Object>builder().putAll(json).put(field, value).buildOrThrow();
  }
}
