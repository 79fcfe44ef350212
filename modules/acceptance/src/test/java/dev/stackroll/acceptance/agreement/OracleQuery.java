package dev.stackroll.acceptance.agreement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query, in a form that both the server and the oracle take.
 *
 * @param interval hours, days, weeks or months; null for none
 */
record OracleQuery(
    String event,
    Instant from,
    Instant to,
    ZoneId zone,
    @Nullable ChronoUnit interval,
    List<String> groupBy,
    Condition filter,
    List<String> metrics) {
  /** A filter's text, and what it should mean. */
  record Condition(String text, Predicate<Map<String, String>> holds) {
    static final Condition NONE = new Condition("", dimensions -> true);

    static Condition is(String dimension, String value) {
      return new Condition(
          "%s:\"%s\"".formatted(dimension, value),
          dimensions -> value.equals(dimensions.get(dimension)));
    }

    static Condition has(String dimension) {
      return new Condition(
          "_exists_:" + dimension, dimensions -> dimensions.containsKey(dimension));
    }

    Condition not() {
      return new Condition("NOT (" + text + ")", holds.negate());
    }

    Condition and(Condition other) {
      return new Condition("(%s AND %s)".formatted(text, other.text), holds.and(other.holds));
    }

    Condition or(Condition other) {
      return new Condition("(%s OR %s)".formatted(text, other.text), holds.or(other.holds));
    }
  }

  /** What a row is about. A missing dimension is null. */
  record Group(@Nullable Instant bucket, List<String> values) {}

  boolean covers(Instant time, Map<String, String> dimensions) {
    return spans(time) && filter.holds().test(dimensions);
  }

  boolean spans(Instant time) {
    return !time.isBefore(from) && time.isBefore(to);
  }

  OracleQuery ofTotals() {
    return new OracleQuery(event, from, to, zone, null, List.of(), filter, metrics);
  }

  Group groupOf(Instant time, Map<String, String> dimensions) {
    return new Group(
        interval == null ? null : bucketOf(time), groupBy.stream().map(dimensions::get).toList());
  }

  OracleQuery during(Instant start, Instant end) {
    return new OracleQuery(event, start, end, zone, interval, groupBy, filter, metrics);
  }

  /** Every zone's buckets start on a quarter of an hour, so these steps meet them all. */
  List<Instant> buckets() {
    Stream<Instant> steps =
        Stream.iterate(from, to::isAfter, time -> time.plus(Duration.ofMinutes(15)));
    return Stream.concat(steps, Stream.of(to.minusMillis(1)).filter(last -> !last.isBefore(from)))
        .map(this::bucketOf)
        .distinct()
        .toList();
  }

  private Instant bucketOf(Instant time) {
    LocalDate date = LocalDate.ofInstant(time, zone);
    return switch (interval) {
      case DAYS -> date.atStartOfDay(zone).toInstant();
      case WEEKS -> date.with(DayOfWeek.MONDAY).atStartOfDay(zone).toInstant();
      case MONTHS -> date.withDayOfMonth(1).atStartOfDay(zone).toInstant();
      default -> time.atZone(zone).truncatedTo(interval).toInstant();
    };
  }

  ObjectNode json() {
    ObjectNode json =
        Json.object()
            .put("event", event)
            .put("time", from + ".." + to)
            .put("time_zone", zone.getId())
            .put("filter", filter.text());
    if (interval != null) {
      json.put("interval", interval.name().toLowerCase(Locale.ROOT).replaceFirst("s$", ""))
          .put("fill", "none");
    }
    groupBy.forEach(json.putArray("group_by")::add);
    metrics.forEach(json.putArray("metrics")::add);
    return json;
  }
}
