package dev.stackroll.rollup.writer;

import com.google.common.collect.Lists;
import dev.stackroll.bench.ingest.RollupPath;
import dev.stackroll.bench.ingest.RollupWorkload;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.blocks.BlockEditor;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.RowBuffer;
import dev.stackroll.rollup.rows.RowDeltas;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The baseline with no writers. Each worker sums its events and commits its own rows, with the
 * product's bulk statements and lock order. Its position goes in the same transaction, so it needs
 * no cut and no checkpoint, and it never waits for a round.
 */
public final class OwnRowsBaseline implements RollupPath {
  private static final String ADVANCE =
      "UPDATE lane_cuts SET cut = $2, checkpoint = $2 WHERE lane = $1 AND cut < $2";

  private final Vertx vertx;
  private final Database database;
  private final List<Worker> workers;

  public OwnRowsBaseline(Vertx vertx, PostgresSettings postgres, int workers, int connections) {
    this.vertx = vertx;
    this.database =
        Database.forKeyLookups(vertx, postgres, "baseline", connections, Duration.ofMinutes(1));
    this.workers = IntStream.range(0, workers).mapToObj(Worker::new).toList();
    this.workers.forEach(worker -> vertx.deployVerticle(worker).await());
  }

  @Override
  public long write(RollupWorkload workload, int flushes) {
    Future.all(workers.stream().map(worker -> worker.writeAll(workload, flushes)).toList()).await();
    return workers.stream().mapToLong(worker -> worker.rowWrites).sum();
  }

  @Override
  public void close() {
    workers.forEach(worker -> vertx.undeploy(worker.deploymentID()).await());
    database.close().await();
  }

  private final class Worker extends VerticleBase {
    private final int index;
    private long position;
    private long rowWrites;

    Worker(int index) {
      this.index = index;
    }

    Future<Void> writeAll(RollupWorkload workload, int flushes) {
      Future<Void> written = Future.future(start -> context.runOnContext(start::complete));
      for (int next = 0; next < flushes; next++) {
        int flush = next;
        written = written.compose(last -> write(workload.sumShare(flush, index, workers.size())));
      }
      return written;
    }

    private Future<Void> write(RowBuffer share) {
      var rows = new RowDeltas();
      share.seal(Map.of()).byPartition().values().forEach(rows::addAll);
      position++;
      rowWrites += rows.size();
      return database.transaction(
          transaction ->
              Sql.count(transaction, ADVANCE, Tuple.of(index, position))
                  .compose(
                      moved ->
                          moved == 0 ? Future.succeededFuture() : addToTables(transaction, rows)));
    }
  }

  private static Future<Void> addToTables(SqlConnection transaction, RowDeltas rows) {
    Instant now = Instant.now();
    // A block of analytics rows is read and then written, so its partition must be locked.
    List<Integer> partitions =
        Lists.transform(rows.ofKind(HitRow.class), row -> row.key().partition());
    Future<Void> locked =
        partitions.isEmpty() ? Future.succeededFuture() : BlockEditor.lock(transaction, partitions);
    return locked.compose(held -> RollupStore.addToTables(transaction, rows, now));
  }
}
