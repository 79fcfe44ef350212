package dev.stackroll.analytics.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.stackroll.model.Json;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes one pass through raw events, in portions of bounded size. So the work grows in step with
 * the events, and no reply of the engine grows with them at all.
 */
final class RawRead {
  /** Well within the engine's limit on clauses. */
  private static final int RANGES_AT_ONCE = 200;

  private static final int SUMMED_DOCUMENTS = 1_000_000;

  /** About 2 MB, if each has a visitor of its own. */
  private static final int LISTED_DOCUMENTS = 100_000;

  private final Run run;
  private final Engine engine;
  private final String index;
  private final SubQuery query;
  private final Pass pass;
  private final Condition documents;
  private final RawGroups groups;

  RawRead(Run run, Engine engine, long projectId, SubQuery query, Pass pass, Tally tally) {
    this.run = run;
    this.engine = engine;
    this.query = query;
    this.pass = pass;
    index = Hit.isStacked(query.event()) ? engine.names().events() : engine.names().hits();
    documents =
        Condition.all(
            Condition.is(EventColumns.PROJECT, Long.toString(projectId)),
            pass.documents(),
            query.filter().accept(new HitFilter(pass, true)));
    groups = new RawGroups(query, pass, tally);
  }

  /** The ranges are in order. */
  Future<Void> over(List<TimeRange> ranges) {
    return run.inTurn(
        Lists.partition(ranges, RANGES_AT_ONCE),
        some ->
            portion(
                Condition.all(documents, Condition.any(some.stream().map(this::during).toList()))));
  }

  private Future<Void> portion(Condition condition) {
    return engine
        .search(index, census(condition))
        .compose(
            found -> {
              long count = found.at("/hits/total/value").asLong();
              if (count == 0) {
                return Future.succeededFuture();
              }
              long first = found.at("/aggregations/first/value").asLong();
              long last = found.at("/aggregations/last/value").asLong();
              long portions =
                  LongMath.divide(
                      count,
                      pass.listsDocuments() ? LISTED_DOCUMENTS : SUMMED_DOCUMENTS,
                      RoundingMode.CEILING);
              if (portions > 1 && first < last) {
                // Events are seldom spread evenly, so each part is counted again.
                return run.inTurn(
                    split(pass.time(), first, last, portions + portions / 2),
                    part -> portion(Condition.all(condition, part)));
              }
              var span = new TimeRange(Instant.ofEpochMilli(first), Instant.ofEpochMilli(last + 1));
              return run.inTurn(
                  byVisitor(portions),
                  part ->
                      run.inTurn(
                          query.timeline().rulers(span),
                          ruler ->
                              pagesAfter(
                                  "",
                                  Condition.all(condition, part, during(ruler.range())),
                                  ruler)));
            });
  }

  /** For a crowd in one millisecond, as an import of bare dates makes. Hashes are spread evenly. */
  private List<Condition> byVisitor(long portions) {
    if (portions == 1 || pass.visitors() != SubQuery.Visitors.MERGED) {
      return List.of(Condition.always());
    }
    List<Condition> parts =
        new ArrayList<>(split(HitColumns.VISITOR, Long.MIN_VALUE, Long.MAX_VALUE, portions));
    parts.add(Condition.not(Condition.exists(HitColumns.VISITOR)));
    return parts;
  }

  /** Both ends are included. The span may need all 64 bits, so it is taken as unsigned. */
  static List<Condition> split(Column column, long first, long last, long parts) {
    long step = Long.divideUnsigned(last - first, parts);
    List<Condition> conditions = new ArrayList<>();
    long from = first;
    while (Long.compareUnsigned(last - from, step) > 0) {
      conditions.add(Condition.between(column, from, from + step));
      from += step + 1;
    }
    conditions.add(Condition.between(column, from, last));
    return conditions;
  }

  private Future<Void> pagesAfter(String key, Condition condition, Timeline.Ruler ruler) {
    return run.compute(() -> groups.page(new Statement(index, condition), ruler, key))
        .compose(engine::run)
        .compose(
            rows ->
                run.consume(rows, row -> groups.add(row, ruler))
                    .map(
                        rows.size() < groups.pageSize()
                            ? Optional.<String>empty()
                            : Optional.of(RawGroups.keyOf(rows.get(rows.size() - 1)))))
        .compose(
            last ->
                last.isEmpty()
                    ? Future.succeededFuture()
                    : pagesAfter(last.get(), condition, ruler));
  }

  /** Counts the documents, and finds their first and last time. It may count too many. */
  private ObjectNode census(Condition condition) {
    ObjectNode request = Json.object().put("size", 0).put("track_total_hits", true);
    request.set(
        "query",
        QueryDsl.of(
            Condition.all(
                condition.conjuncts().stream().filter(QueryDsl::isShallowEnough).toList())));
    request.withObject("/aggs/first/min").put("field", pass.time().name());
    request.withObject("/aggs/last/max").put("field", pass.time().name());
    return request;
  }

  private Condition during(TimeRange range) {
    return Condition.between(
        pass.time(), range.start().toEpochMilli(), range.end().toEpochMilli() - 1);
  }
}
