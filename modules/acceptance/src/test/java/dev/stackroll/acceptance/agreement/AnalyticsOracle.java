package dev.stackroll.acceptance.agreement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps every event and every visit, and answers a question by going through all of them. */
final class AnalyticsOracle {
  /** An event, with the dimensions and the visitor that its visit gave it. */
  record Counted(SentHit event, Map<String, String> dimensions, @Nullable String visitor) {}

  private final List<Counted> events = new ArrayList<>();
  private final List<OracleSession> visits = new ArrayList<>();
  private final Map<String, OracleSession> current = new HashMap<>();

  /** In the order of arrival. */
  void add(SentHit event) {
    OracleSession visit = event.who() == null ? null : visitOf(event);
    events.add(
        visit == null
            ? new Counted(event, event.dimensions(), event.visitor())
            : new Counted(event, visit.dimensionsOf(event), visit.opening().visitor()));
  }

  /** The server has heard nothing for over twice the timeout. */
  void endVisits() {
    current.clear();
  }

  private @Nullable OracleSession visitOf(SentHit event) {
    OracleSession open = current.get(event.who());
    boolean joins = open != null && open.reaches(event.time());
    if (event.isError()) {
      return joins ? open : null;
    }
    if (joins) {
      open.add(event);
      return open;
    }
    var opened = new OracleSession(event);
    visits.add(opened);
    if (open == null || !event.time().isBefore(open.start())) {
      current.put(event.who(), opened);
    }
    return opened;
  }

  long errorsWithoutSession() {
    return events.stream()
        .filter(each -> each.event().isError() && !each.dimensions().containsKey("entry_page"))
        .count();
  }

  Map<String, Double> totals(OracleQuery question) {
    var all = new OracleQuery.Group(null, List.of());
    OracleRow row = figures(question, (time, dimensions) -> all).getOrDefault(all, new OracleRow());
    var conversions = new OracleConversions(question.ofTotals(), events);
    return row.of(question, row.currencies().collect(Collectors.toSet()), conversions.of(all));
  }

  /** Gives the rows that have events, and the others that are asked for. Some may be all zeros. */
  Map<OracleQuery.Group, Map<String, Double>> rows(
      OracleQuery question, Set<OracleQuery.Group> asked) {
    Map<OracleQuery.Group, OracleRow> rows = figures(question, question::groupOf);
    asked.forEach(group -> rows.putIfAbsent(group, new OracleRow()));
    var conversions = new OracleConversions(question, events);
    SetMultimap<List<String>, String> currencies = HashMultimap.create();
    rows.forEach((group, row) -> currencies.putAll(group.values(), row.currencies().toList()));
    return Maps.transformEntries(
        rows,
        (group, row) -> row.of(question, currencies.get(group.values()), conversions.of(group)));
  }

  private Map<OracleQuery.Group, OracleRow> figures(
      OracleQuery question, BiFunction<Instant, Map<String, String>, OracleQuery.Group> groupOf) {
    Map<OracleQuery.Group, OracleRow> groups = new HashMap<>();
    BiFunction<Instant, Map<String, String>, OracleRow> at =
        (time, dimensions) ->
            question.covers(time, dimensions)
                ? groups.computeIfAbsent(groupOf.apply(time, dimensions), group -> new OracleRow())
                : new OracleRow();
    for (Counted each : events) {
      at.apply(each.event().time(), each.dimensions()).addEvent(each.event(), each.visitor());
    }
    for (OracleSession visit : visits) {
      at.apply(visit.start(), visit.stamp()).visits.add(visit);
      visit
          .entrance()
          .ifPresent(view -> at.apply(view.time(), visit.dimensionsOf(view)).entrances++);
      visit.exit().ifPresent(view -> at.apply(view.time(), visit.dimensionsOf(view)).exits++);
    }
    return groups;
  }
}
