package dev.stackroll.analytics.query.rollup;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.plan.EventHistory;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.blocks.BlockCursor;
import dev.stackroll.rollup.blocks.BlockKey;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Finds how far back events go in a range, from what outlives them: the daily totals and the
 * stacks. Where those are gone too, it assumes that there were events.
 */
public record EventHistoryReader(QueryContext context, TimeRange range) {
  /** Stacked events share their blocks. One that is in none of so many may be in the next. */
  private static final int MAX_BLOCKS = 64;

  private static final String FIRST_BLOCKS =
      """
      SELECT sums, NULL::bytea AS details, first_minute FROM hit_blocks
      WHERE (project_id, definition, tier) = ($1, $2, 'day') AND event = ANY($3) AND last_minute >= $4
      ORDER BY first_minute LIMIT $5
      """;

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
    var stored = new QueriedEvent(event);
    long from = BlockKey.minuteOf(RollupTier.DAY.bucketOf(range.start(), context.rules().zone()));
    Tuple arguments =
        Tuple.of(context.projectId(), totals.get().id(), stored.inBlockKeys(), from, MAX_BLOCKS);
    return context
        .database()
        .query(FIRST_BLOCKS, arguments, block -> block)
        .compose(context.budget().onWorker(blocks -> firstDayIn(blocks, stored, from)));
  }

  private Instant firstDayIn(List<Row> blocks, QueriedEvent event, long from) {
    LongStream.Builder days = LongStream.builder();
    for (Row block : blocks) {
      BlockCursor.forEachRow(
          block,
          row -> {
            if (row.minute() >= from && event.isOf(row)) {
              days.add(row.minute());
            }
          });
    }
    if (blocks.size() == MAX_BLOCKS) {
      days.add(blocks.get(MAX_BLOCKS - 1).getLong("first_minute"));
    }
    return days.build()
        .mapToObj(day -> RollupTier.DAY.startOf(BlockKey.bucketAt(day), context.rules().zone()))
        .reduce(TimeRange.LATEST, Comparators::min);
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
