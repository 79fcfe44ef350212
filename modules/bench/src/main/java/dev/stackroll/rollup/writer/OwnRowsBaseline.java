package dev.stackroll.rollup.writer;

import dev.stackroll.bench.ingest.RollupPath;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.RowDeltas;
import dev.stackroll.rollup.rows.StackOccurrence;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The baseline with no writers. Each worker sums its events and commits its own rows, with the
 * product's bulk statements and lock order. Its position goes in the same transaction, so it needs
 * no cut, no checkpoint and no partitions, and it never waits for a round.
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
  public long write(List<List<StackOccurrence>> flushes) {
    Future.all(workers.stream().map(worker -> worker.writeAll(flushes)).toList()).await();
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

    Future<Void> writeAll(List<List<StackOccurrence>> flushes) {
      Future<Void> written = Future.future(start -> context.runOnContext(start::complete));
      for (List<StackOccurrence> flush : flushes) {
        written = written.compose(last -> write(RollupPath.shareOf(flush, index, workers.size())));
      }
      return written;
    }

    private Future<Void> write(List<StackOccurrence> share) {
      var rows = new RowDeltas();
      share.forEach(occurrence -> occurrence.contributions().forEach(delta -> rows.add(delta)));
      position += share.size();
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
    return new StackCountersTable()
        .addAll(transaction, rows, now)
        .compose(counted -> new StackBucketTable().addAll(transaction, rows, now));
  }
}
