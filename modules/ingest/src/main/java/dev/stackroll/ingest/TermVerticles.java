package dev.stackroll.ingest;

import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.ingest.accept.AcceptTransaction;
import dev.stackroll.ingest.accept.PostMemoryBudget;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.ingest.flush.CutReplay;
import dev.stackroll.ingest.flush.CutStore;
import dev.stackroll.ingest.flush.FlushCoordinatorVerticle;
import dev.stackroll.ingest.flush.Flusher;
import dev.stackroll.ingest.indexing.BatchIndexer;
import dev.stackroll.ingest.indexing.JournalIndexer;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.journal.JournalHeads;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.ingest.session.SessionStore;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.WriteRouting;
import dev.stackroll.rollup.writer.RollupWriters;
import dev.stackroll.search.documents.EventIndex;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/** Deploys the writers, workers and jobs that one term of the cluster gives to this node. */
final class TermVerticles {
  private final Vertx vertx;
  private final IngestionSettings settings;
  private final ClusterMembership membership;
  private final WritePathPools pools;
  private final EventIndex index;
  private final Clock clock;
  private final MeterRegistry meters;
  private final IngestMetrics metrics;
  private final JournalBacklog backlog;
  private final PostMemoryBudget memoryBudget;
  private final DeadLetters deadLetters;
  private final AnalyticsRulesStore rules;

  /** Each entry undeploys a verticle of the present term. The last deployed comes first. */
  private final Deque<Supplier<Future<Void>>> undeployActions = new ConcurrentLinkedDeque<>();

  TermVerticles(
      Vertx vertx,
      IngestionSettings settings,
      ClusterMembership membership,
      WritePathPools pools,
      EventIndex index,
      Clock clock,
      MeterRegistry meters,
      IngestMetrics metrics,
      JournalBacklog backlog,
      PostMemoryBudget memoryBudget,
      DeadLetters deadLetters) {
    this.vertx = vertx;
    this.settings = settings;
    this.membership = membership;
    this.pools = pools;
    this.index = index;
    this.clock = clock;
    this.meters = meters;
    this.metrics = metrics;
    this.backlog = backlog;
    this.memoryBudget = memoryBudget;
    this.deadLetters = deadLetters;
    rules = new AnalyticsRulesStore(pools.indexing());
  }

  Future<?> deployAll(ClusterLayout layout) {
    return RollupWriters.deploy(vertx, layout, pools.writing(), clock, meters)
        .onSuccess(writers -> undeployActions.push(writers::undeploy))
        .compose(writers -> deployWorkers(layout, writers))
        .compose(workers -> deploySingletonJobs(layout));
  }

  Future<Void> undeployAll() {
    Future<Void> undeployed = Future.succeededFuture();
    while (!undeployActions.isEmpty()) {
      Supplier<Future<Void>> undeploy = undeployActions.pop();
      undeployed = undeployed.transform(previous -> undeploy.get());
    }
    return undeployed.otherwiseEmpty();
  }

  private Future<?> deploySingletonJobs(ClusterLayout layout) {
    if (!layout.runsSingletonJobs()) {
      return Future.succeededFuture();
    }
    return deploy(new FlushCoordinatorVerticle(settings.flushInterval(), layout, backlog, metrics))
        .compose(coordinator -> deploy(new ExpirySweepVerticle(pools.indexing(), backlog, clock)));
  }

  private Future<?> deployWorkers(ClusterLayout layout, RollupWriters writers) {
    return Future.join(
        layout.ownWorkers().stream().map(worker -> deployWorker(layout, worker, writers)).toList());
  }

  private Future<String> deployWorker(ClusterLayout layout, int worker, RollupWriters writers) {
    List<Integer> lanes = WriteRouting.lanesOf(worker, layout.workers().size());
    return LaneLease.take(pools.indexing(), lanes, layout.term())
        .compose(lease -> deploy(newWorker(layout, worker, lease, writers)));
  }

  private IngestWorkerVerticle newWorker(
      ClusterLayout layout, int worker, LaneLease lease, RollupWriters writers) {
    Database database = pools.indexing();
    int workers = settings.workers();
    var heads = new JournalHeads(pools.accepting(), lease, backlog, clock);
    var transaction = new AcceptTransaction(vertx, pools.accepting(), heads, clock, metrics);

    var sessions = new SessionStore(database, rules, workers);
    var flusher =
        new Flusher(
            vertx,
            lease,
            new CutStore(database, lease, backlog),
            new CutReplay(database, rules, pools.decoders(), workers),
            writers,
            sessions,
            metrics,
            Math.max(1, settings.maxBufferedRows() / workers),
            () -> FlushCoordinatorVerticle.requestRound(vertx, layout));

    var batches =
        new BatchIndexer(
            lease,
            membership,
            sessions,
            pools.decoders(),
            index,
            refused -> deadLetters.add(lease, refused));
    var indexer =
        new JournalIndexer(vertx, database, workers, lease, heads, batches, flusher, memoryBudget);
    return new IngestWorkerVerticle(
        layout, worker, settings.flushInterval(), heads, transaction, indexer, flusher);
  }

  private Future<String> deploy(VerticleBase verticle) {
    return vertx
        .deployVerticle(verticle)
        .onSuccess(id -> undeployActions.push(() -> vertx.undeploy(id)));
  }
}
