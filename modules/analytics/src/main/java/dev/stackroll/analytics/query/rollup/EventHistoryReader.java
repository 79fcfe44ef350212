package dev.stackroll.analytics.query.rollup;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.plan.EventHistory;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.RollupSlice;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds how far back events go in a range, from what outlives them: the daily totals and the
 * stacks. Where those are gone too, it assumes that there were events.
 */
public record EventHistoryReader(QueryContext context, TimeRange range) {
  private static final String FIRST_DAY =
      "SELECT min(bucket) AS first FROM %s WHERE definition = $1 AND bucket >= $2 AND %s";

  private static final String FIRST_OCCURRENCES =
      "SELECT first_occurrence FROM stacks WHERE id = ANY($1) AND project_id = $2";

  public Future<EventHistory> read(List<MetricSubject> subjects) {
    Map<MetricSubject, Future<Instant>> starts = Maps.toMap(subjects, this::startOf);
    return Future.all(List.copyOf(starts.values()))
        .map(all -> new EventHistory(Maps.transformValues(starts, Future::result)));
  }

  private Future<Instant> startOf(MetricSubject subject) {
    // The rows of page views also count the sessions, whichever event opened them.
    Future<Instant> ofSessions = subject.isOfSessions() ? firstDayWith(Hit.PAGEVIEW) : anyTime();
    if (!Hit.isStacked(subject.event())) {
      return subject.isOfSessions() ? ofSessions : firstDayWith(subject.event());
    }
    Future<Instant> ofStacks =
        subject
            .where()
            .choicesOf(Dimensions.STACK)
            .filter(stacks -> !stacks.orMissing())
            .map(stacks -> firstOccurrenceOf(stacks.values()))
            .orElseGet(EventHistoryReader::anyTime);
    // An error also counts in its session, which began earlier.
    Future<Instant> ofErrors =
        later(firstDayWith(subject.event()), ofStacks)
            .map(first -> first.minus(AnalyticsRules.MAX_SESSION_TIMEOUT));
    return later(ofErrors, ofSessions);
  }

  private Future<Instant> firstDayWith(String event) {
    Optional<RollupDefinition> totals = totalsThatCoverTheRange(event);
    if (totals.isEmpty()) {
      return anyTime();
    }
    ZoneId zone = context.rules().zone();
    boolean anyStacked = event.equals(RollupDefinition.ANY_STACKED);
    String sql =
        FIRST_DAY.formatted(
            RollupSlice.parent(context.projectId(), RollupTier.DAY),
            anyStacked ? "event LIKE $3" : "event = ANY($3)");
    Tuple arguments =
        Tuple.of(
            totals.get().id(),
            Sql.time(RollupTier.DAY.bucketOf(range.start(), zone)),
            anyStacked ? Hit.STACKED_PREFIX + "%" : Text.accentForms(event).toArray(String[]::new));
    return context
        .database()
        .query(sql, arguments, row -> Optional.ofNullable(Sql.optionalInstant(row, "first")))
        .map(
            rows ->
                rows.get(0).map(day -> RollupTier.DAY.startOf(day, zone)).orElse(TimeRange.LATEST));
  }

  private Optional<RollupDefinition> totalsThatCoverTheRange(String event) {
    AnalyticsRules rules = context.rules();
    Instant firstDay =
        rules.retention().firstCompleteBucket(RollupTier.DAY, context.now(), rules.zone());
    if (range.start().isBefore(RollupTier.DAY.startOf(firstDay, rules.zone()))) {
      return Optional.empty();
    }
    return rules.definitions().stream()
        .filter(each -> each.dimensions().isEmpty() && each.countsEvent(event))
        .filter(each -> !range.start().isBefore(each.coverage().of(event)))
        .findFirst();
  }

  /** A stack that is not stored may have been deleted, so nothing is known of it. */
  private Future<Instant> firstOccurrenceOf(Set<String> stackIds) {
    Tuple arguments = Tuple.of(stackIds.toArray(String[]::new), context.projectId());
    return context
        .database()
        .query(FIRST_OCCURRENCES, arguments, row -> Sql.instant(row, "first_occurrence"))
        .map(
            found ->
                found.size() < stackIds.size()
                    ? TimeRange.EARLIEST
                    : found.stream().reduce(TimeRange.LATEST, Comparators::min));
  }

  private static Future<Instant> anyTime() {
    return Future.succeededFuture(TimeRange.EARLIEST);
  }

  private static Future<Instant> later(Future<Instant> one, Future<Instant> other) {
    return one.compose(time -> other.map(otherTime -> Comparators.max(time, otherTime)));
  }
}
