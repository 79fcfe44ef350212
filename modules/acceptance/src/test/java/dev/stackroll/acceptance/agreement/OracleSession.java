package dev.stackroll.acceptance.agreement;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A session as the list of its events, in the order of arrival. Every figure is counted afresh. */
final class OracleSession {
  static final Duration TIMEOUT = Duration.ofMinutes(30);

  /** Of those that the traffic has. */
  static final List<String> DIMENSIONS = List.of("entry_page", "source", "country");

  private final List<SentHit> events = new ArrayList<>();

  OracleSession(SentHit opening) {
    events.add(opening);
  }

  void add(SentHit event) {
    events.add(event);
  }

  SentHit opening() {
    return events.get(0);
  }

  Instant start() {
    return opening().time();
  }

  private Instant last() {
    return events.stream().map(SentHit::time).max(Comparator.naturalOrder()).orElseThrow();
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
    return events.stream().filter(SentHit::isPageview).count();
  }

  Optional<SentHit> entrance() {
    return Optional.of(opening()).filter(OracleSession::showsPage);
  }

  /** The sort is stable, so of equal times the later arrival comes last. */
  Optional<SentHit> exit() {
    return events.stream()
        .filter(OracleSession::showsPage)
        .sorted(Comparator.comparing(SentHit::time))
        .reduce((earlier, later) -> later);
  }

  private static boolean showsPage(SentHit event) {
    return event.isPageview() && event.dimensions().containsKey("page");
  }

  Map<String, String> stamp() {
    Map<String, String> stamp = new HashMap<>(opening().dimensions());
    stamp.keySet().retainAll(DIMENSIONS);
    stamp.put("entry_page", opening().dimensions().getOrDefault("page", ""));
    return stamp;
  }

  Map<String, String> dimensionsOf(SentHit event) {
    Map<String, String> dimensions = new HashMap<>(event.dimensions());
    dimensions.keySet().removeAll(DIMENSIONS);
    dimensions.putAll(stamp());
    return dimensions;
  }
}
