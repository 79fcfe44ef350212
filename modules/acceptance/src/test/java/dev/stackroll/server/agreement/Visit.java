package dev.stackroll.server.agreement;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A session as the list of its events, in the order of arrival. Every figure is counted afresh. */
final class Visit {
  static final Duration TIMEOUT = Duration.ofMinutes(30);

  /** Of those that the traffic has. */
  static final List<String> DIMENSIONS = List.of("entry_page", "source", "country");

  private final List<Sent> events = new ArrayList<>();

  Visit(Sent opening) {
    events.add(opening);
  }

  void add(Sent event) {
    events.add(event);
  }

  Sent opening() {
    return events.get(0);
  }

  Instant start() {
    return opening().time();
  }

  private Instant last() {
    return events.stream().map(Sent::time).max(Comparator.naturalOrder()).orElseThrow();
  }

  boolean reaches(Instant time) {
    return !time.isBefore(start().minus(TIMEOUT)) && !time.isAfter(last().plus(TIMEOUT));
  }

  boolean bounced() {
    return events.stream().filter(event -> event.isPageview() || event.interactive()).count() <= 1;
  }

  double seconds() {
    return Duration.between(start(), last()).toMillis() / 1000.0;
  }

  long pageviews() {
    return events.stream().filter(Sent::isPageview).count();
  }

  Optional<Sent> entrance() {
    return Optional.of(opening()).filter(Visit::showsPage);
  }

  /** The sort is stable, so of equal times the later arrival comes last. */
  Optional<Sent> exit() {
    return events.stream()
        .filter(Visit::showsPage)
        .sorted(Comparator.comparing(Sent::time))
        .reduce((earlier, later) -> later);
  }

  private static boolean showsPage(Sent event) {
    return event.isPageview() && event.dimensions().containsKey("page");
  }

  Map<String, String> stamp() {
    Map<String, String> stamp = new HashMap<>(opening().dimensions());
    stamp.keySet().retainAll(DIMENSIONS);
    stamp.put("entry_page", opening().dimensions().getOrDefault("page", ""));
    return stamp;
  }

  Map<String, String> dimensionsOf(Sent event) {
    Map<String, String> dimensions = new HashMap<>(event.dimensions());
    dimensions.keySet().removeAll(DIMENSIONS);
    dimensions.putAll(stamp());
    return dimensions;
  }
}
