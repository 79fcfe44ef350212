package dev.stackroll.search;

import static dev.stackroll.model.bus.Endpoint.Nothing.NOTHING;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.StackChanges;
import dev.stackroll.model.Stack;
import dev.stackroll.model.bus.Copier;
import dev.stackroll.model.bus.Notices;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpMethod;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the engine in step with the stored stacks, on a timer and on request. A pass wakes snoozed
 * stacks, copies changed ones, and purges some events of deleted ones. Slower passes copy the
 * stacks' rollup rows. Deploy exactly one.
 */
public final class CopierVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(CopierVerticle.class);
  private static final Duration PASS_INTERVAL = Duration.ofSeconds(1);

  /** Late events change an ended bucket again, and each copy then serves for several. */
  private static final Duration ROLLUP_INTERVAL = Duration.ofSeconds(10);

  private static final Duration STOP_WAIT = Duration.ofSeconds(3);
  private static final Duration MEASURE_INTERVAL = Duration.ofSeconds(10);

  /** A replaced lookup index stays this long, for the queries that were already joining it. */
  private static final Duration RETIREMENT = Duration.ofMinutes(1);

  private final Elasticsearch elasticsearch;
  private final Clock clock;
  private final StackChanges changes;
  private final StackIndex index;
  private final EventPurge purge;
  private final Counter writes;
  private final MeterRegistry meters;
  private final List<Gauge> gauges;
  private final AtomicLong documents = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  private final RollupIndex rollups;
  private final Passes passes = new Passes("Stack changes", this::pass);
  private final Passes rollupPasses;
  private final List<Long> timers = new ArrayList<>();

  public CopierVerticle(
      Elasticsearch elasticsearch, Database database, Clock clock, MeterRegistry meters) {
    this.elasticsearch = elasticsearch;
    this.clock = clock;
    changes = new StackChanges(database);
    index = new StackIndex(elasticsearch, changes);
    purge = new EventPurge(elasticsearch, database, clock);
    rollups = new RollupIndex(elasticsearch, database);
    rollupPasses = new Passes("Stack rollups", () -> rollups.copyChanges(clock.instant()));
    writes = meters.counter("stackroll.lookup.writes");
    this.meters = meters;
    gauges =
        List.of(
            Gauge.builder("stackroll.lookup.documents", documents::get).register(meters),
            Gauge.builder("stackroll.lookup.bytes", bytes::get).register(meters));
  }

  @Override
  public Future<?> start() {
    timers.add(vertx.setPeriodic(PASS_INTERVAL.toMillis(), tick -> passes.next()));
    timers.add(
        vertx.setPeriodic(
            ROLLUP_INTERVAL.toMillis(),
            tick -> {
              if (rollupPasses.last().isComplete()) {
                rollupPasses.next();
              }
            }));
    vertx.setPeriodic(1, MEASURE_INTERVAL.toMillis(), tick -> measure());
    dropUnusedLater();
    return Future.all(
        Copier.SYNC.serve(
            vertx, nothing -> Future.all(passes.next(), refreshEvents()).map(NOTHING)),
        Copier.REFRESH.serve(vertx, nothing -> refreshEvents().map(NOTHING)),
        Copier.COPY_ROLLUPS.serve(vertx, nothing -> rollupPasses.next().map(NOTHING)),
        Copier.REBUILD.serve(
            vertx, nothing -> index.rebuild().onComplete(outcome -> dropUnusedLater())));
  }

  /** Lets a pass finish, so that a clean stop logs no failure. */
  @Override
  public Future<?> stop() {
    timers.forEach(vertx::cancelTimer);
    rollups.stop();
    gauges.forEach(meters::remove);
    return Future.join(passes.last(), rollupPasses.last())
        .timeout(STOP_WAIT.toMillis(), TimeUnit.MILLISECONDS)
        .otherwiseEmpty();
  }

  private Future<Void> refreshEvents() {
    IndexNames names = elasticsearch.names();
    return elasticsearch.refresh(names.events() + "," + names.hits());
  }

  private void announce(List<Stack> copied) {
    if (!copied.isEmpty()) {
      Notices.STACKS_CHANGED.publish(
          vertx, new Notices.StacksChanged(copied.stream().map(Notices.ChangedStack::of).toList()));
    }
  }

  private Future<Void> pass() {
    return changes
        .wakeSnoozed(clock.instant())
        .compose(woken -> index.copyChanges(this::announce))
        .onSuccess(copied -> writes.increment(copied.doubleValue()))
        .compose(copied -> purge.step());
  }

  private void dropUnusedLater() {
    vertx.setTimer(
        RETIREMENT.toMillis(),
        due ->
            index
                .dropUnused()
                .onFailure(failure -> LOG.warn("A former stack index was not dropped", failure)));
  }

  private void measure() {
    elasticsearch
        .call(HttpMethod.GET, "/" + elasticsearch.names().stacks() + "/_stats/docs,store", null)
        .onSuccess(
            stats -> {
              JsonNode primaries = stats.at("/_all/primaries");
              // A node that is still opening the shard answers with no figures.
              documents.set(primaries.at("/docs/count").asLong(documents.get()));
              bytes.set(primaries.at("/store/size_in_bytes").asLong(bytes.get()));
            })
        .onFailure(failure -> LOG.debug("The lookup index could not be measured", failure));
  }
}
