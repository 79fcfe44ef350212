package dev.stackroll.search.query.stacks;

import dev.stackroll.rollup.coverage.RangeTiles;
import dev.stackroll.rollup.coverage.TileSums.Sum;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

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
    RangeTiles tiles = events.tiles();
    if (tiles == null || tiles.rawTime().compareTo(MAX_RAW_TIME) > 0) {
      return Future.succeededFuture(Optional.empty());
    }
    Future<List<EsqlRow>> rawTiles =
        tiles.raw().isEmpty()
            ? Future.succeededFuture(List.of())
            : esql.run(sumAndListUsers(events.fromCandidatesIn(tiles.raw())));
    return sumRows.apply(tiles).compose(sums -> rawTiles.map(rows -> addRawTiles(sums, rows)));
  }

  private EsqlStatement sumAndListUsers(EsqlStatement events) {
    return events
        .pipe(
            "STATS total = SUM(count), earliest = MIN(date), latest = MAX(date), users ="
                + " VALUES(user_hash) BY %s",
            owner.name())
        .pipe(
            "EVAL too_many = MV_COUNT(users) > %1$d, users = MV_SLICE(users, 0, %1$d)",
            MAX_LISTED_USERS / ownerCount)
        .pipe("LIMIT %d", ownerCount);
  }

  private Optional<Map<String, Sum>> addRawTiles(Map<String, Sum> sums, List<EsqlRow> rows) {
    for (EsqlRow row : rows) {
      if (row.isTrue("too_many")) {
        return Optional.empty();
      }
      Sum sum = sums.computeIfAbsent(row.text(owner.name()), id -> new Sum());
      sum.add(row.number("total"), row.date("earliest"), row.date("latest"));
      sum.addUsers(row.numbers("users"));
    }
    return Optional.of(sums);
  }
}
