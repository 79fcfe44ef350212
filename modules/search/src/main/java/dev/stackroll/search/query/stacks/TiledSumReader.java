package dev.stackroll.search.query.stacks;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.stackroll.rollup.coverage.RangeTiles;
import dev.stackroll.rollup.coverage.TileSums.Sum;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the events and users of a few stacks or projects, which it calls owners. PostgreSQL gives
 * their rollup rows, and Elasticsearch the raw tiles between those.
 */
record TiledSumReader(EsqlRunner esql, Column owner, int ownerCount) {
  /** Elasticsearch has to list each user of the raw tiles, which pays only while they are short. */
  private static final Duration MAX_RAW_TIME = Duration.ofHours(6);

  /** A reply with more would pass 5 MB. */
  private static final int MAX_LISTED_USERS = 250_000;

  /** Gives the sums by owner, or nothing if the caller has to count raw events throughout. */
  Future<Optional<Map<String, Sum>>> read(
      EventSelection events, Function<RangeTiles, Future<Map<String, Sum>>> sumRows) {
    RangeTiles tiles = tilesThatPay(events);
    if (tiles == null) {
      return Future.succeededFuture(Optional.empty());
    }
    Future<List<EsqlRow>> rawTiles =
        tiles.raw().isEmpty()
            ? Future.succeededFuture(List.of())
            : sumAndListUsers(
                events.fromCandidatesIn(tiles.raw()), StackFigure.LAST_OCCURRENCE.ofEvents());
    return sumRows
        .apply(tiles)
        .compose(sums -> rawTiles.map(rows -> addFromElasticsearch(sums, rows)));
  }

  /**
   * Does the same for stacks whose filter needs facets. Only Elasticsearch can tell which facets
   * pass, so it sums them with the raw tiles, and PostgreSQL then adds the users of those facets.
   */
  Future<Optional<Map<String, Sum>>> readFacets(EventSelection events) {
    RangeTiles tiles = tilesThatPay(events);
    if (tiles == null) {
      return Future.succeededFuture(Optional.empty());
    }
    String more = events.aggregateOf(StackFigure.LAST_OCCURRENCE) + ", facets = VALUES(facet_id)";
    return sumAndListUsers(events.fromEventsOfPassingStacks(), more)
        .compose(
            rows -> {
              Multimap<String, Long> facetIds = ArrayListMultimap.create();
              for (EsqlRow row : rows) {
                row.numbers("facets").forEach(id -> facetIds.put(row.text(owner.name()), id));
              }
              return events
                  .readScope()
                  .sums()
                  .usersOfFacets(facetIds, tiles, esql::requireTimeLeft)
                  .map(sums -> addFromElasticsearch(sums, rows));
            });
  }

  /**
   * Says whether rows cover enough of the range to be worth reading. A read of such a range can
   * still give nothing, if it has too many users to list at once.
   */
  static boolean canServe(EventSelection events) {
    return tilesThatPay(events) != null;
  }

  private static @Nullable RangeTiles tilesThatPay(EventSelection events) {
    RangeTiles tiles = events.tiles();
    return tiles == null || tiles.rawTime().compareTo(MAX_RAW_TIME) > 0 ? null : tiles;
  }

  private Future<List<EsqlRow>> sumAndListUsers(EsqlStatement events, String moreAggregates) {
    return esql.run(
        events
            .pipe(
                "STATS total = SUM(count), first_occurrence = MIN(date), users = VALUES(user_hash), %s BY %s",
                moreAggregates, owner.name())
            .pipe(
                "EVAL too_many = MV_COUNT(users) > %1$d, users = MV_SLICE(users, 0, %1$d)",
                MAX_LISTED_USERS / ownerCount)
            .pipe("LIMIT %d", ownerCount));
  }

  private Optional<Map<String, Sum>> addFromElasticsearch(
      Map<String, Sum> sums, List<EsqlRow> rows) {
    for (EsqlRow row : rows) {
      if (row.isTrue("too_many")) {
        return Optional.empty();
      }
      Sum sum = sums.computeIfAbsent(row.text(owner.name()), id -> new Sum());
      sum.add(row.number("total"), row.date("first_occurrence"), row.date("last_occurrence"));
      sum.addUsers(row.numbers("users"));
    }
    return Optional.of(sums);
  }
}
