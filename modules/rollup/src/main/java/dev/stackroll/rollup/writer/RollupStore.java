package dev.stackroll.rollup.writer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.Cut;
import dev.stackroll.rollup.rows.RowDeltas;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Applies cuts exactly once, by committing rows together with the positions that they include. */
final class RollupStore {
  /** Stacks come first: their locks keep a deletion from slipping in before their buckets. */
  private static final List<RowTable<?>> TABLES =
      List.of(
          new StackCountersTable(),
          new StackBucketTable(),
          new ProjectBucketTable(),
          new HitRowTable());

  private static final String LOCK_REACHED =
      "SELECT id, reached, term FROM partitions WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE";

  private static final String TAKE =
      """
      UPDATE partitions SET term = greatest(term, $2) WHERE id = ANY(ARRAY(
        SELECT id FROM partitions WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE))
      """;

  /** The second parameter holds the partitions' positions end to end. */
  private static final String STORE_REACHED =
      """
      UPDATE partitions SET reached = ($2::bigint[])[(n - 1) * %1$d + 1 : n * %1$d]
      FROM unnest($1::integer[]) WITH ORDINALITY AS moved (id, n)
      WHERE partitions.id = moved.id
      """
          .formatted(WriteRouting.LANES);

  private final Database database;
  private final Clock clock;

  /** The partitions were taken in this term, which is 0 outside a cluster. */
  private final long term;

  RollupStore(Database database, Clock clock, long term) {
    this.term = term;
    this.database = database;
    this.clock = clock;
  }

  /** After this, the writers of earlier terms can commit nothing to these partitions. */
  Future<Void> take(List<Integer> partitions) {
    return database.execute(TAKE, ids(partitions).addLong(term));
  }

  /** Returns the deltas that it wrote. After a failure it is safe to call again. */
  Future<RowDeltas> apply(List<Cut> cuts) {
    List<Integer> partitions =
        cuts.stream().flatMap(cut -> cut.byPartition().keySet().stream()).distinct().toList();
    if (partitions.isEmpty()) {
      return Future.succeededFuture(new RowDeltas());
    }
    return database.transaction(
        transaction ->
            lockReached(transaction, partitions)
                .compose(
                    reached -> {
                      RowDeltas merged = mergeUnapplied(cuts, reached);
                      return addToTables(transaction, merged, clock.instant())
                          .compose(added -> storeReached(transaction, reached))
                          .map(merged);
                    }));
  }

  private Future<Map<Integer, Long[]>> lockReached(
      SqlConnection transaction, List<Integer> partitions) {
    return Sql.query(transaction, LOCK_REACHED, ids(partitions), this::readReached)
        .map(ImmutableSortedMap::copyOf);
  }

  private Map.Entry<Integer, Long[]> readReached(Row partition) {
    if (term != 0 && partition.getLong("term") != term) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE, "Another node has taken over these partitions.");
    }
    return Map.entry(partition.getInteger("id"), partition.getArrayOfLongs("reached"));
  }

  private static RowDeltas mergeUnapplied(List<Cut> cuts, Map<Integer, Long[]> reached) {
    var merged = new RowDeltas();
    for (Cut cut : cuts) {
      for (var partition : cut.byPartition().entrySet()) {
        if (cut.advance(requireNonNull(reached.get(partition.getKey())))) {
          merged.addAll(partition.getValue());
        }
      }
    }
    return merged;
  }

  static Future<Void> addToTables(SqlConnection transaction, RowDeltas deltas, Instant now) {
    Future<Void> added = Future.succeededFuture();
    for (RowTable<?> table : TABLES) {
      added = added.compose(previous -> table.addAll(transaction, deltas, now));
    }
    return added;
  }

  private static Future<Void> storeReached(
      SqlConnection transaction, Map<Integer, Long[]> reached) {
    Long[] positions = reached.values().stream().flatMap(Arrays::stream).toArray(Long[]::new);
    return Sql.execute(transaction, STORE_REACHED, ids(reached.keySet()).addArrayOfLong(positions));
  }

  private static Tuple ids(Collection<Integer> partitions) {
    return ColumnArrays.of(partitions).integer(id -> id).tuple();
  }
}
