package dev.stackroll.ingest;

import com.google.common.collect.Maps;
import dev.stackroll.bench.ingest.RollupPath;
import dev.stackroll.bench.ingest.RollupWorkload;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.ingest.flush.CutReplay;
import dev.stackroll.ingest.flush.CutStore;
import dev.stackroll.ingest.flush.FlushCoordinatorVerticle;
import dev.stackroll.ingest.flush.Flusher;
import dev.stackroll.ingest.indexing.JournalIndexer;
import dev.stackroll.ingest.indexing.PendingDeltas;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.ingest.session.SessionStore;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.rollup.rows.RowBuffer;
import dev.stackroll.rollup.rows.WriteRouting;
import dev.stackroll.rollup.writer.RollupWriters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Runs the product's coordinator, flushers and writers, with their cuts and checkpoints. Only the
 * source differs: a worker that is told to catch up sums its share of a list, not its journal.
 */
public final class PooledRollups implements RollupPath {
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<String> deployments = new ArrayList<>();
  private final JournalBacklog backlog = new JournalBacklog(1, Clock.systemUTC());
  private final IngestMetrics metrics = new IngestMetrics(meters, backlog);
  private final Vertx vertx;
  private final int workers;
  private final WritePathPools pools;
  private final RollupWriters writers;
  private volatile IntFunction<RowBuffer> sumOfWorker = worker -> new RowBuffer();

  public PooledRollups(Vertx vertx, PostgresSettings postgres, int workers, int writerCount) {
    this.vertx = vertx;
    this.workers = workers;
    // Neither the timer nor a full buffer starts a round, so that all runs flush the same events.
    var settings =
        new IngestionSettings(workers, writerCount, Duration.ofDays(1), 1, Integer.MAX_VALUE);
    ClusterLayout layout = ClusterLayout.alone(workers, writerCount);
    pools = WritePathPools.open(vertx, settings, postgres);
    writers =
        RollupWriters.deploy(vertx, layout, pools.writing(), Clock.systemUTC(), meters).await();
    for (int index = 0; index < workers; index++) {
      LaneLease lease =
          LaneLease.take(pools.indexing(), WriteRouting.lanesOf(index, workers), 0).await();
      deployments.add(vertx.deployVerticle(new Worker(index, lease)).await());
    }
    var coordinator =
        new FlushCoordinatorVerticle(settings.flushInterval(), layout, backlog, metrics);
    deployments.add(vertx.deployVerticle(coordinator).await());
  }

  @Override
  public long write(RollupWorkload workload, int flushes) {
    for (int next = 0; next < flushes; next++) {
      int flush = next;
      sumOfWorker = worker -> workload.sumShare(flush, worker, workers);
      FlushCoordinatorVerticle.FLUSH.ask(vertx, Nothing.NOTHING).await();
    }
    return (long) meters.get("stackroll.rollup.row.writes").counter().count();
  }

  @Override
  public void close() {
    deployments.forEach(id -> vertx.undeploy(id).await());
    writers.undeploy().await();
    pools.close().await();
  }

  private final class Worker extends VerticleBase {
    private final int index;
    private final LaneLease lease;
    private final Flusher flusher;
    private long position;

    Worker(int index, LaneLease lease) {
      this.index = index;
      this.lease = lease;
      Database database = pools.indexing();
      var rules = new AnalyticsRulesStore(database);
      this.flusher =
          new Flusher(
              PooledRollups.this.vertx,
              lease,
              new CutStore(database, lease, backlog),
              new CutReplay(database, rules, pools.decoders(), workers),
              writers,
              new SessionStore(database, rules, workers),
              metrics,
              Integer.MAX_VALUE,
              () -> {});
    }

    @Override
    public Future<?> start() {
      return Future.all(
          JournalIndexer.CATCH_UP.at(index).serve(vertx, nothing -> sumShare()),
          Flusher.CUT.at(index).serve(vertx, nothing -> flusher.offerCut()),
          Flusher.WRITE
              .at(index)
              .serve(vertx, round -> flusher.writeCut(round).map(Nothing.NOTHING)));
    }

    private Future<Nothing> sumShare() {
      position++;
      RowBuffer rows = sumOfWorker.apply(index);
      flusher.add(
          new PendingDeltas(rows, Maps.toMap(lease.lanes().keySet(), lane -> position), Map.of()));
      return Future.succeededFuture(Nothing.NOTHING);
    }
  }
}
