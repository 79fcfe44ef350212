package dev.stackroll.maintenance.backfill;

import co.elastic.clients.elasticsearch.core.SearchResponse;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.analytics.rules.BackfillProgress.Place;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads raw events by date, so that a page touches few buckets. A page is all the events of a
 * stretch of time, in no order, because sorting them would cost ten times as much as reading them.
 *
 * @param expectedEvents about how many are left to read, which gives the first guess of a stretch
 */
record EventPages(
    EsqlRunner esql,
    String indices,
    Condition events,
    HitProjection projection,
    long expectedEvents,
    Instant now) {
  /** An event and each of its values count as one. A page is about 1 MB, and at worst 60 MB. */
  private static final int PAGE_SIZE = 5_000;

  /** Events are not spread evenly, so a stretch that is cut aims at a little less than a page. */
  private static final double AIMED_SIZE = 0.9 * PAGE_SIZE;

  /** Gives the events that directly follow a place. There are none only at the end. */
  Future<List<SessionizedHit>> after(@Nullable Place place) {
    Condition rest = place == null ? events : Condition.all(events, following(place));
    return firstDateOf(rest)
        .compose(
            first ->
                first.isEmpty()
                    ? Future.succeededFuture(List.of())
                    : read(rest, first.get(0), guessMillisFrom(first.get(0))));
  }

  private static Condition following(Place place) {
    return Condition.all(
        MissedEvents.since(place.date()),
        Condition.not(
            Condition.all(
                during(place.date(), 1), Condition.between(EventColumns.ID, "", place.id()))));
  }

  private Future<List<Instant>> firstDateOf(Condition rest) {
    return esql.search(
            search ->
                search
                    .index(indices)
                    .query(QueryDsl.of(rest))
                    .trackTotalHits(total -> total.enabled(false))
                    .sort(sort -> sort.field(by -> by.field(EventColumns.DATE.name())))
                    .source(source -> source.fetch(false))
                    .size(1))
        .map(
            found ->
                found.hits().hits().stream()
                    .map(hit -> Instant.ofEpochMilli(hit.sort().get(0).longValue()))
                    .toList());
  }

  /** A guess that is too long is cut to size, so this one errs on that side. */
  private long guessMillisFrom(Instant first) {
    double millisLeft = Math.abs(now.toEpochMilli() - first.toEpochMilli());
    return 1 + (long) (millisLeft * Math.min(2, 4.0 * PAGE_SIZE / Math.max(1, expectedEvents)));
  }

  private Future<List<SessionizedHit>> read(Condition rest, Instant first, long millis) {
    Condition stretch = Condition.all(rest, during(first, millis));
    return esql.search(
            search ->
                Searches.counting(search, indices, stretch)
                    .aggregations(
                        "values", all -> all.valueCount(of -> of.field(HitColumns.VALUES.name()))))
        .compose(
            counted -> {
              long count = Searches.totalOf(counted);
              double size = count + valuesIn(counted);
              if (size <= PAGE_SIZE) {
                return readWhole(stretch, count);
              }
              return millis == 1
                  ? readFirst(stretch, Math.round(count * AIMED_SIZE / size))
                  : read(rest, first, Math.max(1, (long) (millis * AIMED_SIZE / size)));
            });
  }

  private static double valuesIn(SearchResponse<JsonNode> counted) {
    return Objects.requireNonNullElse(
        Searches.aggregateOf(counted, "values").valueCount().value(), 0.0);
  }

  private Future<List<SessionizedHit>> readWhole(Condition stretch, long count) {
    return run(new EsqlStatement(indices, stretch).pipe("LIMIT %d", count + 1), count);
  }

  /** An import of bare dates can put more than a page into one millisecond. */
  private Future<List<SessionizedHit>> readFirst(Condition millisecond, long count) {
    return run(
        new EsqlStatement(indices, millisecond)
            .pipe("SORT %s", EventColumns.ID.name())
            .pipe("LIMIT %d", count),
        count);
  }

  /**
   * A removal or a replayed dead letter may change what was counted, and the step then starts over.
   */
  private Future<List<SessionizedHit>> run(EsqlStatement statement, long counted) {
    return esql.run(projection.select(statement))
        .map(
            rows -> {
              if (rows.isEmpty() || rows.size() > counted) {
                throw new Problem(
                    Problem.Code.CONFLICT, "The events changed while they were read.");
              }
              return rows.stream().map(projection::read).toList();
            });
  }

  private static Condition during(Instant first, long millis) {
    return Condition.within(EventColumns.DATE, new TimeRange(first, first.plusMillis(millis)));
  }
}
