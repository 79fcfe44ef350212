package dev.stackroll.rollup.blocks;

import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.Series;
import dev.stackroll.rollup.sketch.VisitorSketch;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the analytics rows of schema 13, which had tables for each project, into blocks. Each step
 * deletes the rows that it adds, so after a crash the next start simply goes on. The nodes of a
 * cluster that start together take turns.
 */
public record FormerRowMover(Database database) {
  private static final Logger LOG = LoggerFactory.getLogger(FormerRowMover.class);

  /** So many rows hold at most 64 MiB of sketches. */
  private static final int ROWS_PER_STEP = 4_000;

  /** A partitioned table has no rows of its own, and goes after its parts. */
  private static final String TABLES =
      """
      SELECT relname::text, relkind = 'r' FROM pg_class
      WHERE relnamespace = current_schema::regnamespace AND relkind IN ('r', 'p')
        AND relname ~ '^rollups_[0-9]+_(minute|hour|day|month)(_to_[0-9+]+)?$'
      ORDER BY relkind DESC, relname
      """;

  private static final String EXISTS =
      "SELECT FROM pg_class WHERE relname = $1 AND relnamespace = current_schema::regnamespace";

  /** The format arguments are the table, twice, and a number of rows. */
  private static final String TAKE =
      """
      WITH taken AS (
        DELETE FROM "%s" WHERE ctid = ANY(ARRAY(
          SELECT ctid FROM "%s" WHERE (definition, event, bucket) >= ($1, $2, $3)
          ORDER BY definition, event, bucket LIMIT %d))
        RETURNING *)
      SELECT * FROM taken ORDER BY definition, event, bucket
      """;

  private record Table(String name, boolean hasRows) {
    long projectId() {
      return Long.parseLong(name.split("_", -1)[1]);
    }

    RollupTier tier() {
      return RollupTier.valueOf(name.split("_", -1)[2].toUpperCase(Locale.ROOT));
    }
  }

  /** It blocks, and must end before anything else reads or writes rows. */
  public void moveAll() {
    List<Table> tables =
        database
            .query(TABLES, Tuple.tuple(), row -> new Table(row.getString(0), row.getBoolean(1)))
            .await();
    for (int done = 0; done < tables.size(); done++) {
      Table table = tables.get(done);
      if (table.hasRows()) {
        LOG.info("Packing the rollup rows of table {} of {}", done + 1, tables.size());
        moveRows(table);
      }
      // Each has a transaction of its own, since one can lock only so many tables.
      String drop = "DROP TABLE \"%s\"".formatted(table.name());
      inTurn(table, transaction -> transaction.query(drop).execute().map(List.of()));
    }
    if (!tables.isEmpty()) {
      new HitBlockStore(database).freeDiskSpace().await();
    }
  }

  private void moveRows(Table table) {
    List<HitRow> moved = moveSome(table, Tuple.of(0, "", Sql.time(Instant.EPOCH)));
    while (moved.size() == ROWS_PER_STEP) {
      HitRow.HitKey last = moved.get(ROWS_PER_STEP - 1).key();
      Series series = last.series();
      moved = moveSome(table, Tuple.of(series.definition, series.event, Sql.time(last.bucket())));
    }
  }

  private List<HitRow> moveSome(Table table, Tuple from) {
    String take = TAKE.formatted(table.name(), table.name(), ROWS_PER_STEP);
    return inTurn(
        table,
        transaction ->
            Sql.query(transaction, take, from, row -> read(table, row))
                .compose(rows -> BlockEditor.add(transaction, rows).map(rows)));
  }

  /** Runs the step unless another node has dropped the table, and gives the rows that it moved. */
  private List<HitRow> inTurn(Table table, Function<SqlConnection, Future<List<HitRow>>> step) {
    return database
        .exclusively(
            "hit_blocks",
            transaction ->
                Sql.count(transaction, EXISTS, Tuple.of(table.name()))
                    .compose(
                        found ->
                            found == 0
                                ? Future.succeededFuture(List.<HitRow>of())
                                : step.apply(transaction)))
        .await();
  }

  private static HitRow read(Table table, Row row) {
    List<@Nullable String> values = new ArrayList<>();
    while (values.size() < row.getInteger("width")) {
      values.add(row.getString("value" + (values.size() + 1)));
    }
    var series =
        new Series(table.projectId(), row.getInteger("definition"), row.getString("event"), values);
    Buffer sketch = row.getBuffer("sketch");
    Buffer aggregates = row.getBuffer("aggregates");
    var measures =
        new Measures(
            sketch == null ? new VisitorSketch() : VisitorSketch.decode(sketch.getBytes()),
            aggregates == null ? new ValueSums() : ValueSums.decode(aggregates.getBytes()));
    for (SumMeasure sum : BlockRow.SUMS) {
      measures.add(sum, row.getLong(sum.column()));
    }
    return new HitRow(
        new HitRow.HitKey(series, table.tier(), Sql.instant(row, "bucket")), measures);
  }
}
