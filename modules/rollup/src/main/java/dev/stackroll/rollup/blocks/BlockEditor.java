package dev.stackroll.rollup.blocks;

import com.google.common.collect.Maps;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.HitRow;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Reads blocks, changes them and writes them back. That is safe only in a transaction that has
 * locked their partitions, or before any writer has started.
 */
public final class BlockEditor {
  private static final String LOCK_PARTITIONS =
      "SELECT id FROM partitions WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE";

  /** Finds the block that holds each key. Many keys may lead to one block, which comes once. */
  private static final String BLOCKS_OF_KEYS =
      """
      %s FROM hit_blocks WHERE ctid = ANY(ARRAY(
        SELECT (SELECT ctid FROM hit_blocks
                WHERE (project_id, definition, tier, event, partition) = (p, d, t, e, n) AND start <= place
                ORDER BY start DESC LIMIT 1)
        FROM unnest($1::bigint[], $2::integer[], $3::text[], $4::text[], $5::integer[], $6::bigint[])
          AS wanted (p, d, t, e, n, place)))
      """;

  private static final String READ =
      BLOCKS_OF_KEYS.formatted(
          "SELECT project_id, definition, tier, event, partition, start, sums, details");

  private static final String DELETE = BLOCKS_OF_KEYS.formatted("DELETE");

  /** Null details leave the stored ones as they are. */
  private static final String WRITE =
      """
      INSERT INTO hit_blocks AS stored (project_id, definition, tier, event, partition, start,
        first_minute, last_minute, text_bits, sums, details)
      SELECT * FROM unnest($1::bigint[], $2::integer[], $3::text[], $4::text[], $5::integer[], $6::bigint[],
        $7::bigint[], $8::bigint[], $9::bytea[], $10::bytea[], $11::bytea[])
      ON CONFLICT (project_id, definition, tier, event, partition, start) DO UPDATE SET
        first_minute = excluded.first_minute, last_minute = excluded.last_minute, text_bits = excluded.text_bits,
        sums = excluded.sums, details = coalesce(excluded.details, stored.details)
      """;

  private final SqlConnection transaction;
  private final TreeMap<BlockKey, OpenBlock> blocks = new TreeMap<>();
  private final Map<BlockKey, Buffer> storedDetails = new HashMap<>();

  private BlockEditor(SqlConnection transaction) {
    this.transaction = transaction;
  }

  /** This is for those who are not writers. A writer locks its partitions to read its positions. */
  public static Future<Void> lock(SqlConnection transaction, Collection<Integer> partitions) {
    Tuple ids = ColumnArrays.of(Set.copyOf(partitions)).integer(id -> id).tuple();
    return Sql.execute(transaction, LOCK_PARTITIONS, ids);
  }

  /** Adds each delta to its stored row. */
  public static Future<Void> add(SqlConnection transaction, List<HitRow> deltas) {
    List<BlockKey> keys = deltas.stream().map(delta -> BlockKey.of(delta.key())).toList();
    return new BlockEditor(transaction)
        .edit(
            keys,
            editor -> {
              for (int i = 0; i < keys.size(); i++) {
                editor.blockOf(keys.get(i)).add(deltas.get(i));
              }
            });
  }

  static Future<Void> removeBefore(SqlConnection transaction, List<BlockKey> keys, long minute) {
    return new BlockEditor(transaction)
        .edit(keys, editor -> editor.blocks.values().forEach(block -> block.removeBefore(minute)));
  }

  private Future<Void> edit(List<BlockKey> keys, Consumer<BlockEditor> change) {
    return Sql.query(transaction, READ, BlockKey.columns(keys, key -> key).tuple(), row -> row)
        .compose(
            found -> {
              found.forEach(this::open);
              change.accept(this);
              return deleteEmpty();
            })
        .compose(deleted -> write());
  }

  private void open(Row stored) {
    BlockKey key = BlockKey.read(stored);
    var block = new OpenBlock(key);
    BlockCursor.forEachRow(stored, block::addStored);
    blocks.put(key, block);
    storedDetails.put(key, stored.getBuffer("details"));
  }

  /** A row that lies before every block of its sequence opens a new first one. */
  private OpenBlock blockOf(BlockKey row) {
    BlockKey first = row.startOfSequence();
    var before = blocks.floorEntry(row);
    return before != null && before.getKey().compareTo(first) >= 0
        ? before.getValue()
        : blocks.computeIfAbsent(first, OpenBlock::new);
  }

  private Future<Void> deleteEmpty() {
    List<BlockKey> empty = List.copyOf(Maps.filterValues(blocks, OpenBlock::isEmpty).keySet());
    return empty.isEmpty()
        ? Future.succeededFuture()
        : Sql.execute(transaction, DELETE, BlockKey.columns(empty, key -> key).tuple());
  }

  private Future<Void> write() {
    List<PackedBlock> packed = new ArrayList<>();
    blocks.values().forEach(block -> packed.addAll(block.pack()));
    Tuple columns =
        BlockKey.columns(packed, block -> block.key)
            .bigint(block -> block.firstMinute)
            .bigint(block -> block.lastMinute)
            .bytes(block -> block.textBits)
            .bytes(block -> block.sums)
            .bytes(block -> hasNewDetails(block) ? block.details : null)
            .tuple();
    return Sql.execute(transaction, WRITE, columns);
  }

  /** Returning visitors change nothing, and a large sketch is costly to write. */
  private boolean hasNewDetails(PackedBlock block) {
    Buffer stored = storedDetails.get(block.key);
    return stored == null
        || stored.length() != block.details.length
        || !Arrays.equals(stored.getBytes(), block.details);
  }
}
