package dev.stackroll.ingest;

import com.google.common.collect.Maps;
import dev.stackroll.bench.ingest.RollupPath;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.rollup.Occurrence;
import dev.stackroll.rollup.Routing;
import dev.stackroll.rollup.RowBuffer;
import dev.stackroll.rollup.Writers;
import dev.stackroll.search.BulkFailure;
import dev.stackroll.search.BulkItem;
import dev.stackroll.search.EventIndex;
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
import org.jspecify.annotations.Nullable;

/**
 * The product's coordinator, flushers and writers, with their cuts and checkpoints. Only the source
 * differs: a worker that is told to catch up folds its share of a list, and not its journal.
 */
public final class PooledRollups implements RollupPath {
  private static final EventIndex NO_INDEX =
      new EventIndex() {
        @Override
        public BulkItem prepare(CountedHit hit, @Nullable StoredEvent event) {
          throw new UnsupportedOperationException("The rollup path indexes nothing");
        }

        @Override
        public Future<List<BulkFailure>> write(List<BulkItem> items) {
          throw new UnsupportedOperationException("The rollup path indexes nothing");
        }
      };

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<String> deployments = new ArrayList<>();
  private final Wiring wiring;
  private final Writers writers;
  private volatile List<Occurrence> arrived = List.of();

  public PooledRollups(Vertx vertx, PostgresSettings postgres, int workers, int writerCount) {
    // Neither the timer nor a full buffer starts a round, so that all runs flush the same events.
    var settings =
        new IngestionSettings(workers, writerCount, Duration.ofDays(1), 1, Integer.MAX_VALUE);
    wiring = Wiring.of(vertx, settings, postgres, NO_INDEX, Clock.systemUTC(), meters);
    Resources resources = wiring.resources();
    writers =
        Writers.deploy(vertx, writerCount, resources.writing(), wiring.clock(), meters).await();
    for (int index = 0; index < workers; index++) {
      Lease lease = Lease.take(resources.following(), Routing.lanesOf(index, workers)).await();
      deployments.add(vertx.deployVerticle(new Worker(index, lease)).await());
    }
    deployments.add(
        vertx
            .deployVerticle(
                new FlushCoordinator(settings, wiring.layout(), wiring.backlog(), wiring.metrics()))
            .await());
  }

  @Override
  public long write(List<List<Occurrence>> flushes) {
    for (List<Occurrence> flush : flushes) {
      arrived = flush;
      FlushCoordinator.FLUSH.ask(wiring.vertx(), Nothing.NOTHING).await();
    }
    return (long) meters.get("stackroll.rollup.row.writes").counter().count();
  }

  @Override
  public void close() {
    deployments.forEach(id -> wiring.vertx().undeploy(id).await());
    writers.undeploy().await();
    wiring.resources().close().await();
  }

  private final class Worker extends VerticleBase {
    private final int index;
    private final Lease lease;
    private final Flusher flusher;
    private long position;

    Worker(int index, Lease lease) {
      this.index = index;
      this.lease = lease;
      this.flusher = new Flusher(wiring, lease, writers, new Sessions(wiring), () -> {});
    }

    @Override
    public Future<?> start() {
      return Future.all(
          WorkerVerticle.CATCH_UP.at(index).serve(vertx, nothing -> fold()),
          WorkerVerticle.CUT.at(index).serve(vertx, nothing -> flusher.cut()),
          WorkerVerticle.WRITE
              .at(index)
              .serve(vertx, round -> flusher.write(round).map(Nothing.NOTHING)));
    }

    private Future<Nothing> fold() {
      List<Occurrence> share = RollupPath.shareOf(arrived, index, wiring.settings().workers());
      position += share.size();
      var rows = new RowBuffer();
      share.forEach(rows::add);
      flusher.add(
          new Batch(Maps.toMap(lease.lanes().keySet(), lane -> position), 0, rows, Map.of()));
      return Future.succeededFuture(Nothing.NOTHING);
    }
  }
}
