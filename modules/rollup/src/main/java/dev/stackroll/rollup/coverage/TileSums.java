package dev.stackroll.rollup.coverage;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.CursorPages;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.OccurrenceTally;
import dev.stackroll.rollup.sketch.UserSketch;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Cursor;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Adds up the rows of a few stacks or projects over the tiles of a range. */
public record TileSums(Vertx vertx, Database database) {
  /** What some rows and raw events add up to. For a project, the two dates mean nothing. */
  public static final class Sum {
    private final UserSketch users = new UserSketch();
    private OccurrenceTally tally = new OccurrenceTally(0, TimeRange.LATEST, TimeRange.EARLIEST);

    public void add(long total, Instant first, Instant last) {
      tally = tally.plus(new OccurrenceTally(total, first, last));
    }

    public void addUsers(LongStream hashes) {
      users.addAll(hashes);
    }

    /** The count is capped, because an estimate could exceed the number of events. */
    public long users() {
      return Math.min(users.count(), total());
    }

    public long total() {
      return tally.total();
    }

    public Instant first() {
      return tally.first();
    }

    public Instant last() {
      return tally.last();
    }
  }

  /** This many rows take 20 MB if all have the largest sketches. Two fetches are held at once. */
  private static final int ROWS_PER_FETCH = 500;

  /** The format arguments are a table of owners, and a query of one owner's rows in one tile. */
  private static final String SELECT =
      """
      SELECT owner, stored.*
      FROM unnest($1::text[], $2::timestamptz[], $3::timestamptz[]) AS tile (tier, since, until), %s,
        LATERAL (SELECT %s AND granularity = tier AND bucket >= since AND bucket < until OFFSET 0)
          AS stored (users, total, first, last)
      """;

  private static final String OWNERS = "unnest($4::text[]) AS owner";

  private static final String OF_STACKS =
      SELECT.formatted(
          OWNERS,
          "users, total, first_occurrence, last_occurrence FROM stack_rollups WHERE stack_id ="
              + " owner");

  private static final String OF_PROJECTS =
      SELECT.formatted(
          OWNERS,
          "users, events, bucket, bucket FROM project_users WHERE project_id = owner::bigint");

  private static final String OF_FACETS =
      SELECT.formatted(
          """
          (SELECT owner, array_agg(id) AS wanted
           FROM unnest($4::text[], $5::bigint[]) AS facet (owner, id) GROUP BY owner) AS owners""",
          """
          sketch, NULL, NULL, NULL
          FROM stack_rollups, unnest(facet_ids, coalesce(facet_users, ARRAY[users])) AS facet (id, sketch)
          WHERE stack_id = owner AND facet_ids && wanted AND id = ANY(wanted)""");

  private record Tile(RollupTier tier, TimeRange time) {}

  /**
   * Returns the sums by id, for the stacks that have a row.
   *
   * @param betweenFetches may throw to end the read
   */
  public Future<Map<String, Sum>> ofStacks(
      List<String> ids, RangeTiles tiles, Runnable betweenFetches) {
    return read(OF_STACKS, withIds(tiles, ids), betweenFetches);
  }

  public Future<Map<String, Sum>> ofProjects(
      List<String> ids, RangeTiles tiles, Runnable betweenFetches) {
    return read(OF_PROJECTS, withIds(tiles, ids), betweenFetches);
  }

  /** Returns sums that hold only users, because Elasticsearch has the facets' other figures. */
  public Future<Map<String, Sum>> usersOfFacets(
      Multimap<String, Long> facetIdsByStack, RangeTiles tiles, Runnable betweenFetches) {
    Tuple arguments =
        withIds(tiles, facetIdsByStack.entries().stream().map(Map.Entry::getKey).toList())
            .addArrayOfLong(facetIdsByStack.values().toArray(Long[]::new));
    return read(OF_FACETS, arguments, betweenFetches);
  }

  private static Tuple withIds(RangeTiles tiles, List<String> ids) {
    List<Tile> runs =
        Stream.concat(
                tiles.days().stream().map(time -> new Tile(RollupTier.DAY, time)),
                tiles.hours().stream().map(time -> new Tile(RollupTier.HOUR, time)))
            .toList();
    return ColumnArrays.of(runs)
        .text(tile -> tile.tier().key())
        .time(tile -> tile.tier().bucketOf(tile.time().start(), tiles.zone()))
        .time(tile -> tile.tier().bucketOf(tile.time().end(), tiles.zone()))
        .tuple()
        .addArrayOfString(ids.toArray(String[]::new));
  }

  private Future<Map<String, Sum>> read(String sql, Tuple arguments, Runnable betweenFetches) {
    return database.transaction(
        transaction ->
            transaction
                .prepare(sql)
                .compose(
                    statement ->
                        sumAll(statement.cursor(arguments), betweenFetches)
                            .eventually(statement::close)));
  }

  private Future<Map<String, Sum>> sumAll(Cursor cursor, Runnable betweenFetches) {
    Map<String, Sum> sums = new HashMap<>();
    return new CursorPages(cursor, ROWS_PER_FETCH)
        .forEach(
            rows -> {
              betweenFetches.run();
              return vertx.executeBlocking(() -> add(rows, sums), false);
            })
        .map(sums);
  }

  private static Map<String, Sum> add(RowSet<Row> rows, Map<String, Sum> sums) {
    ListMultimap<Sum, UserSketch> users = ArrayListMultimap.create();
    for (var row : rows) {
      Sum sum = sums.computeIfAbsent(row.getString("owner"), first -> new Sum());
      Buffer sketch = row.getBuffer("users");
      if (sketch != null) {
        users.put(sum, UserSketch.decode(sketch.getBytes()));
      }
      if (row.getValue("total") != null) {
        sum.add(row.getLong("total"), Sql.instant(row, "first"), Sql.instant(row, "last"));
      }
    }
    users.keySet().forEach(sum -> sum.users.addAll(users.get(sum)));
    return sums;
  }
}
