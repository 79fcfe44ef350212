package dev.stackroll.rollup.writer;

import dev.stackroll.rollup.blocks.BlockEditor;
import dev.stackroll.rollup.blocks.BlockKey;
import dev.stackroll.rollup.rows.HitRow;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Writes analytics rows to their blocks, whose partitions the transaction has locked. */
final class HitRowTable extends RowTable<HitRow> {
  /** In this order, the rows of one block seldom fall into two statements. */
  HitRowTable() {
    super(HitRow.class, Comparator.comparing(row -> BlockKey.of(row.key())));
  }

  @Override
  Future<Void> add(SqlConnection transaction, List<HitRow> deltas, Instant now) {
    return BlockEditor.add(transaction, deltas);
  }
}
