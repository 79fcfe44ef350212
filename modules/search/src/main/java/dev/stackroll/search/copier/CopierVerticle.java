package dev.stackroll.search.copier;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;
import static dev.stackroll.messaging.Endpoint.Nothing.NOTHING;

import co.elastic.clients.elasticsearch._types.DocStats;
import co.elastic.clients.elasticsearch._types.StoreStats;
import co.elastic.clients.elasticsearch.indices.stats.IndexStats;
import com.google.common.base.Stopwatch;
import dev.stackroll.catalog.stacks.StackChanges;
import dev.stackroll.messaging.Notices;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.model.Stack;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.writer.DueEnvironmentStarts;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Elasticsearch in step with the stored stacks, on a timer and on request. One job wakes
 * snoozed stacks, copies changed ones, and purges some events of deleted ones. A slower job copies
 * the stacks' rollup rows. Deploy exactly one.
 */
public final class CopierVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(CopierVerticle.class);
  private static final Duration STACK_INTERVAL = Duration.ofSeconds(1);

  /** Late events change an ended bucket again, and each copy then serves for several. */
  private static final Duration LEAST_ROLLUP_REST = Duration.ofSeconds(10);

  private static final Duration LONGEST_ROLLUP_REST = Duration.ofMinutes(3);

  /**
   * Each copy of a row reads all its raw events. During an import, or while a backlog drains, the
   * same large rows keep changing, and copying without a rest would hold up the indexing.
   */
  private static final int REST_OVER_WORK = 9;

  private static final Duration STOP_WAIT = Duration.ofSeconds(3);
  private static final Duration MEASURE_INTERVAL = Duration.ofSeconds(10);

  /** A replaced lookup index stays this long, for the queries that were already joining it. */
  private static final Duration REPLACED_INDEX_LIFE = Duration.ofMinutes(1);

  private final Elasticsearch elasticsearch;
  private final Clock clock;
  private final StackChanges changes;
  private final StackLookupIndex index;
  private final DeletedStackPurge purge;
  private final EnvironmentStartFinder starts;
  private final Counter writes;
  private final MeterRegistry meters;
  private final List<Gauge> gauges;
  private final AtomicLong documents = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  private final StackRollupCopier rollups;
  private final SerialJob stackJob = new SerialJob("Copying stack changes", this::copyStacks);
  private final SerialJob rollupJob;
  private long stackTimer;
  private boolean stopped;

  public CopierVerticle(
      Elasticsearch elasticsearch, Database database, Clock clock, MeterRegistry meters) {
    this.elasticsearch = elasticsearch;
    this.clock = clock;
    changes = new StackChanges(database);
    index = new StackLookupIndex(elasticsearch, changes);
    purge = new DeletedStackPurge(elasticsearch, changes, new RollupGaps(database), clock);
    starts = new EnvironmentStartFinder(elasticsearch, new DueEnvironmentStarts(database));
    rollups = new StackRollupCopier(elasticsearch, database);
    rollupJob = new SerialJob("Copying stack rollups", this::copyRollups);
    writes = meters.counter("stackroll.lookup.writes");
    this.meters = meters;
    gauges =
        List.of(
            Gauge.builder("stackroll.lookup.documents", documents::get).register(meters),
            Gauge.builder("stackroll.lookup.bytes", bytes::get).register(meters));
  }

  @Override
  public Future<?> start() {
    stackTimer = vertx.setPeriodic(STACK_INTERVAL.toMillis(), tick -> stackJob.requestRun());
    copyRollupsAfter(LEAST_ROLLUP_REST);
    vertx.setPeriodic(1, MEASURE_INTERVAL.toMillis(), tick -> measureLookupIndex());
    dropUnusedLater();
    return Future.all(
        CopierEndpoints.SYNC.serve(
            vertx, nothing -> Future.all(stackJob.requestRun(), refreshEvents()).map(NOTHING)),
        CopierEndpoints.REFRESH.serve(vertx, nothing -> refreshEvents().map(NOTHING)),
        CopierEndpoints.COPY_ROLLUPS.serve(vertx, nothing -> rollupJob.requestRun().map(NOTHING)),
        CopierEndpoints.AWAIT_BATCH.serve(vertx, nothing -> rollups.batchUnderWay().map(NOTHING)),
        CopierEndpoints.REBUILD.serve(
            vertx, nothing -> index.rebuild().onComplete(outcome -> dropUnusedLater())));
  }

  /** Lets the running jobs finish, so that a clean stop logs no failure. */
  @Override
  public Future<?> stop() {
    vertx.cancelTimer(stackTimer);
    stopped = true;
    rollups.stop();
    gauges.forEach(meters::remove);
    return Future.join(stackJob.whenIdle(), rollupJob.whenIdle())
        .timeout(STOP_WAIT)
        .otherwiseEmpty();
  }

  private Future<Void> refreshEvents() {
    return elasticsearch.refresh(elasticsearch.names().rawEvents());
  }

  private void announce(List<Stack> copied) {
    if (!copied.isEmpty()) {
      Notices.STACKS_CHANGED.publish(
          vertx, new Notices.StacksChanged(copied.stream().map(Notices.ChangedStack::of).toList()));
    }
  }

  private Future<Void> copyStacks() {
    return changes
        .wakeSnoozed(clock.instant())
        .compose(woken -> index.copyChanges(this::announce))
        .onSuccess(copied -> writes.increment(copied.doubleValue()))
        .compose(copied -> purge.purgeSome());
  }

  private void copyRollupsAfter(Duration rest) {
    vertx.setTimer(
        rest.toMillis(),
        due -> {
          if (!stopped) {
            Stopwatch working = Stopwatch.createStarted();
            rollupJob
                .requestRun()
                .map(copied -> restAfter(working.elapsed()))
                .otherwise(LEAST_ROLLUP_REST)
                .onSuccess(this::copyRollupsAfter);
          }
        });
  }

  static Duration restAfter(Duration work) {
    return min(max(work.multipliedBy(REST_OVER_WORK), LEAST_ROLLUP_REST), LONGEST_ROLLUP_REST);
  }

  /** The rows are copied even if finding the starts fails. */
  private Future<Void> copyRollups() {
    Future<Void> found = findDueStarts();
    return found
        .transform(outcome -> rollups.copyChanges(clock.instant()))
        .compose(copied -> found);
  }

  private Future<Void> findDueStarts() {
    return starts
        .findSome()
        .compose(any -> any && !stopped ? findDueStarts() : Future.succeededFuture());
  }

  private void dropUnusedLater() {
    vertx.setTimer(
        REPLACED_INDEX_LIFE.toMillis(),
        due ->
            index
                .dropUnused()
                .onFailure(failure -> LOG.warn("A former stack index was not dropped", failure)));
  }

  private void measureLookupIndex() {
    String alias = elasticsearch.names().stacks();
    elasticsearch
        .call(client -> client.indices().stats(of -> of.index(alias).metric("docs", "store")))
        .onSuccess(
            stats -> {
              // A node that is still opening the shard answers with no figures.
              Optional<IndexStats> primaries = Optional.ofNullable(stats.all().primaries());
              primaries.map(IndexStats::docs).map(DocStats::count).ifPresent(documents::set);
              primaries.map(IndexStats::store).map(StoreStats::sizeInBytes).ifPresent(bytes::set);
            })
        .onFailure(failure -> LOG.debug("The lookup index could not be measured", failure));
  }
}
