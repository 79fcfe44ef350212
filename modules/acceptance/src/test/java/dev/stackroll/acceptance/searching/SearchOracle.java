package dev.stackroll.acceptance.searching;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Answers queries by looking at every event. */
record SearchOracle(List<OracleFacts> events, List<OracleFacts> stacks) {
  static final List<String> RANKINGS =
      bothWays("total", "users", "first_occurrence", "last_occurrence");
  static final List<String> EVENT_SORTS = bothWays("date", "created_utc", "count");
  static final List<String> STACK_SORTS =
      bothWays(
          "total_occurrences", "first_occurrence", "last_occurrence", "created_utc", "updated_utc");

  record Rollup(
      String id,
      String status,
      long total,
      long users,
      Instant first,
      Instant last,
      long totalUsers) {

    static Rollup read(JsonNode row) {
      return new Rollup(
          row.required("id").asText(),
          row.required("status").asText(),
          row.required("total").asLong(),
          row.required("users").asLong(),
          Instant.parse(row.required("first_occurrence").asText()),
          Instant.parse(row.required("last_occurrence").asText()),
          row.required("total_users").asLong());
    }
  }

  List<OracleFacts> matching(OracleFilter filter, OracleTimeRange time) {
    Map<OracleFacts, OracleFacts> seen = filter.environments().stacksAsSeenThere(events);
    Predicate<OracleFacts> passes =
        event ->
            filter.test(
                seen.containsKey(event.stack()) ? event.in(seen.get(event.stack())) : event);
    return events.stream()
        .filter(event -> time.contains(event.instant("date")))
        .filter(passes)
        .toList();
  }

  long newStacks(OracleFilter filter, OracleTimeRange time) {
    Map<OracleFacts, OracleFacts> seen = filter.environments().stacksAsSeenThere(events);
    return stacksOf(matching(filter, time)).stream()
        .map(stack -> seen.getOrDefault(stack, stack))
        .filter(stack -> stack.any("first_occurrence", Instant.class, time::contains))
        .count();
  }

  List<Rollup> ranking(OracleFilter filter, OracleTimeRange time, String sort) {
    long totalUsers = users(matching(OracleFilter.NONE, time));
    Comparator<Rollup> metric =
        switch (sort.replace("-", "")) {
          case "total" -> comparing(Rollup::total);
          case "users" -> comparing(Rollup::users);
          case "first_occurrence" -> comparing(Rollup::first);
          case "last_occurrence" -> comparing(Rollup::last);
          default -> throw new IllegalArgumentException(sort);
        };
    return matching(filter, time).stream().collect(groupingBy(OracleFacts::stack)).values().stream()
        .map(group -> rollup(group, totalUsers))
        .sorted(directed(sort, metric).thenComparing(Rollup::id))
        .toList();
  }

  List<String> eventIds(OracleFilter filter, OracleTimeRange time, String sort) {
    return matching(filter, time).stream()
        .sorted(directed(sort, byField(sort).thenComparing(OracleFacts::id)))
        .map(OracleFacts::id)
        .toList();
  }

  List<String> stackIds(OracleFilter filter, String sort) {
    return stacks.stream()
        .filter(filter::test)
        .sorted(directed(sort, byField(sort)).thenComparing(OracleFacts::id))
        .map(OracleFacts::id)
        .toList();
  }

  static long total(List<OracleFacts> events) {
    return events.stream().mapToLong(event -> event.number("count")).sum();
  }

  static List<OracleFacts> stacksOf(List<OracleFacts> events) {
    return events.stream().map(OracleFacts::stack).distinct().toList();
  }

  private static long users(List<OracleFacts> events) {
    return events.stream().flatMap(event -> event.texts("identity").stream()).distinct().count();
  }

  private static Rollup rollup(List<OracleFacts> events, long totalUsers) {
    OracleFacts stack = events.get(0).stack();
    List<Instant> dates =
        events.stream().map(event -> event.instant("date")).sorted(naturalOrder()).toList();
    return new Rollup(
        stack.id(),
        stack.text("status"),
        total(events),
        users(events),
        dates.get(0),
        dates.get(dates.size() - 1),
        totalUsers);
  }

  private static Comparator<OracleFacts> byField(String sort) {
    String field = sort.replace("-", "");
    return switch (field) {
      case "count" -> comparing(event -> event.number("count"));
      case "total_occurrences" -> comparing(stack -> stack.number("occurrences"));
      default -> comparing(facts -> facts.instant(field));
    };
  }

  private static <T> Comparator<T> directed(String sort, Comparator<T> ascending) {
    return sort.startsWith("-") ? ascending.reversed() : ascending;
  }

  private static List<String> bothWays(String... sorts) {
    return List.of(sorts).stream().flatMap(sort -> List.of("-" + sort, sort).stream()).toList();
  }
}
