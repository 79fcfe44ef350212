package dev.stackroll.rollup.blocks;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Measures the stored blocks, expires their rows, and gives their space back. */
public record HitBlockStore(Database database) {
  /** The writers wait while so many blocks are trimmed. */
  private static final int BLOCKS_PER_STEP = 500;

  /** Reads and writers wait while the table is rewritten, which at this size takes seconds. */
  private static final long MAX_REWRITTEN_BYTES = 256L << 20;

  /** No block is smaller, so a table of more blocks than this allows is not even measured. */
  private static final int BLOCK_OVERHEAD = 128;

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** This reads no value that lies outside its page. */
  private static final String BLOCK_BYTES =
      "pg_column_size(text_bits) + pg_column_size(sums) + pg_column_size(details) + "
          + BLOCK_OVERHEAD;

  private static final String SIZES =
      "SELECT definition, sum(%s) FROM hit_blocks WHERE project_id = $1 AND definition = ANY($2) GROUP BY definition"
          .formatted(BLOCK_BYTES);

  private static final String EXPIRED =
      """
      SELECT project_id, definition, tier, event, partition, start FROM hit_blocks
      WHERE project_id = $1 AND (definition, tier, event, partition, start) >= ($2, $3, $4, $5, $6)
        AND definition <= $10 AND tier = $3 AND start < $7 AND first_minute < $8
      ORDER BY definition, tier, event, partition, start LIMIT $9
      """;

  private static final String IS_WORTH_REWRITING =
      """
      SELECT used <= %2$d AND used < pg_table_size('hit_blocks') / 2
      FROM (SELECT coalesce(sum(bytes), 0) AS used
            FROM (SELECT %1$s AS bytes FROM hit_blocks LIMIT %2$d / %3$d + 1) AS blocks) AS summed
      """
          .formatted(BLOCK_BYTES, MAX_REWRITTEN_BYTES, BLOCK_OVERHEAD);

  /** Readers and writers queue behind a waiting lock, so it soon gives up. */
  private static final String REWRITE =
      "SET LOCAL lock_timeout = '200ms'; CLUSTER hit_blocks USING hit_blocks_pkey";

  /** Gives about how many bytes the rows of each definition take. It visits all of their blocks. */
  public Future<Map<Integer, Long>> bytesByDefinition(long projectId, List<Integer> definitions) {
    Tuple arguments = Tuple.of(projectId).addArrayOfInteger(definitions.toArray(Integer[]::new));
    return database
        .query(SIZES, arguments, row -> Map.entry(row.getInteger(0), row.getLong(1)))
        .map(ImmutableMap::copyOf);
  }

  /** Removes the rows before a bucket. It blocks, and holds up the writers only briefly. */
  public void expire(long projectId, RollupTier tier, Instant firstKept) {
    expire(new BlockKey(projectId, 0, tier, "", 0, 0), Integer.MAX_VALUE, firstKept);
  }

  /** Does the same for one definition's rows. */
  public void expire(long projectId, int definition, RollupTier tier, Instant firstKept) {
    expire(new BlockKey(projectId, definition, tier, "", 0, 0), definition, firstKept);
  }

  private void expire(BlockKey first, int lastDefinition, Instant firstKept) {
    long minute = BlockKey.minuteOf(firstKept);
    List<BlockKey> step = expiredFrom(first, lastDefinition, minute);
    while (!step.isEmpty()) {
      List<BlockKey> keys = step;
      database.transaction(transaction -> trim(transaction, keys, minute)).await();
      // A writer may have split one of them since it was listed.
      step = expiredFrom(keys.get(0), lastDefinition, minute);
    }
  }

  private List<BlockKey> expiredFrom(BlockKey from, int lastDefinition, long minute) {
    Tuple arguments =
        Tuple.of(
            from.projectId(),
            from.definition(),
            from.tier().key(),
            from.event(),
            from.partition(),
            from.place(),
            BlockKey.firstPlaceOf(minute),
            minute,
            BLOCKS_PER_STEP,
            lastDefinition);
    return database.query(EXPIRED, arguments, BlockKey::read).await();
  }

  private static Future<Void> trim(SqlConnection transaction, List<BlockKey> keys, long minute) {
    return BlockEditor.lock(transaction, Lists.transform(keys, BlockKey::partition))
        .compose(locked -> BlockEditor.removeBefore(transaction, keys, minute));
  }

  /**
   * Rewrites the table if it is mostly empty, which returns that space to the system. Otherwise, or
   * while the table is in use, new blocks fill the space.
   */
  public Future<Void> freeDiskSpace() {
    return database
        .query(IS_WORTH_REWRITING, Tuple.tuple(), row -> row.getBoolean(0))
        .compose(isWorth -> isWorth.get(0) ? rewrite() : Future.succeededFuture());
  }

  private Future<Void> rewrite() {
    return database
        .<Void>transaction(transaction -> transaction.query(REWRITE).execute().mapEmpty())
        .recover(
            failure ->
                failure.getCause() instanceof PgException refusal
                        && LOCK_NOT_AVAILABLE.equals(refusal.getSqlState())
                    ? Future.succeededFuture()
                    : Future.failedFuture(failure));
  }
}
