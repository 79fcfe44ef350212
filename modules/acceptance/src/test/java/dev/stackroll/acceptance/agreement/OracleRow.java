package dev.stackroll.acceptance.agreement;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that falls in one row of the oracle's answer, and the meaning of each metric. */
final class OracleRow {
  final List<OracleSession> visits = new ArrayList<>();
  int entrances;
  int exits;
  private final ListMultimap<String, SentHit> events = ArrayListMultimap.create();
  private final SetMultimap<String, String> visitors = HashMultimap.create();

  void addEvent(SentHit event, @Nullable String visitor) {
    events.put(event.name(), event);
    if (visitor != null) {
      visitors.put(event.name(), visitor);
    }
  }

  Stream<String> currencies() {
    return events.values().stream()
        .filter(each -> each.values().containsKey("amount"))
        .map(SentHit::currency);
  }

  /**
   * A figure in one currency is keyed as {@code METRIC in CURRENCY}, and one that is mixed or has
   * no value is NaN.
   *
   * @param currencies those of the row's group, in all of its buckets
   * @param conversions the figures that depend on more than the row's own events
   */
  Map<String, Double> of(
      OracleQuery question, Set<String> currencies, Map<String, Double> conversions) {
    Map<String, Double> figures = new HashMap<>(conversions);
    for (String metric : Sets.difference(Set.copyOf(question.metrics()), conversions.keySet())) {
      boolean isMoney = metric.contains(":amount") && !metric.startsWith("count:");
      figures.put(
          metric,
          isMoney && currencies.containsAll(Set.of("EUR", "JPY"))
              ? Double.NaN
              : of(metric, question.event()));
      if (isMoney && !currencies.equals(Set.of("none"))) {
        currencies.forEach(
            currency ->
                figures.put(metric + " in " + currency, in(currency).of(metric, question.event())));
      }
    }
    return figures;
  }

  private OracleRow in(String currency) {
    var part = new OracleRow();
    events.values().stream()
        .filter(each -> each.currency().equals(currency))
        .forEach(each -> part.addEvent(each, null));
    return part;
  }

  private double of(String metric, String base) {
    List<String> parts = Splitter.onPattern("[:@]").splitToList(metric);
    String argument = Iterables.get(parts, 1, base);
    return switch (parts.get(0)) {
      case "events" -> events.get(argument).size();
      case "visitors" -> visitors.get(argument).size();
      case "pageviews" -> events.get(SentHit.PAGEVIEW).size();
      case "sessions" -> visits.size();
      case "bounces" -> visits.stream().filter(OracleSession::bounced).count();
      case "bounce_rate" -> ratio(of("bounces", base), visits.size());
      case "session_duration" -> visits.stream().mapToDouble(OracleSession::seconds).sum();
      case "avg_session_duration" ->
          visits.stream().mapToDouble(OracleSession::seconds).average().orElse(Double.NaN);
      case "pageviews_per_session" ->
          visits.stream().mapToLong(OracleSession::pageviews).average().orElse(Double.NaN);
      case "entrances" -> entrances;
      case "exits" -> exits;
      case "exit_rate" -> ratio(exits, of("pageviews", base));
      default -> ofValue(parts.get(0), argument, Iterables.get(parts, 2, base));
    };
  }

  private double ofValue(String aggregate, String value, String event) {
    double[] all =
        events.get(event).stream()
            .map(each -> each.values().get(value))
            .filter(Objects::nonNull)
            .mapToDouble(number -> number)
            .toArray();
    double mean = Arrays.stream(all).average().orElse(Double.NaN);
    return switch (aggregate) {
      case "count" -> all.length;
      case "sum" -> Arrays.stream(all).sum();
      case "avg" -> mean;
      case "min" -> Arrays.stream(all).min().orElse(Double.NaN);
      case "max" -> Arrays.stream(all).max().orElse(Double.NaN);
      case "variance" ->
          Arrays.stream(all)
              .map(number -> (number - mean) * (number - mean))
              .average()
              .orElse(Double.NaN);
      default -> throw new IllegalArgumentException(aggregate);
    };
  }

  private static double ratio(double part, double whole) {
    return whole == 0 ? Double.NaN : part / whole;
  }
}
