package dev.stackroll.acceptance.journeys;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.function.Predicate;

/** Events as the API is told of them, and as the test tells them. */
record EventMatcher(Map<String, Object> json, Predicate<KnownEvent> test) {
  static EventMatcher of(String event) {
    return new EventMatcher(Map.of("event", event), deed -> deed.is(event));
  }

  EventMatcher where(String filter, Predicate<KnownEvent> holds) {
    return new EventMatcher(with("filter", filter), test.and(holds));
  }

  Map<String, Object> with(String field, Object value) {
    return ImmutableMap.<String, Object>builder().putAll(json).put(field, value).buildOrThrow();
  }
}
