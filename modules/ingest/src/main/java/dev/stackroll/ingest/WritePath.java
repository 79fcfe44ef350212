package dev.stackroll.ingest;

import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.ingest.accept.EventIntake;
import dev.stackroll.ingest.accept.PostMemoryBudget;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.ingest.accept.ProjectEventReaders;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.ingest.flush.FlushCoordinatorVerticle;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.ingest.support.IngestMetrics.Counts;
import dev.stackroll.ingest.visitor.VisitorResolver;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way in for events. It builds the stages between a post and the stores, and deploys this
 * node's workers and writers. A Vert.x instance has one at a time, started after {@code
 * Endpoint.registerCodec} and the migrations. Its methods may be called from any verticle.
 */
public final class WritePath {
  /** Service managers commonly kill a process 30 s after asking it to stop. */
  private static final Duration MAX_DRAIN = Duration.ofSeconds(20);

  /** A flush that finds this node's term to be over waits this long to learn of the next. */
  private static final Duration STALE_ASSIGNMENT_RETRY_DELAY = Duration.ofMillis(100);

  private final Vertx vertx;
  private final IngestionSettings settings;
  private final ClusterMembership membership;
  private final Clock clock;
  private final WritePathPools pools;
  private final PostMemoryBudget memoryBudget = new PostMemoryBudget(PostMemoryBudget.MAX_BYTES);
  private final JournalBacklog backlog;
  private final IngestMetrics metrics;
  private final DeadLetters deadLetters;
  private final ProjectEventReaders readers;
  private final EventIntake intake;
  private final TermVerticles termVerticles;

  private volatile Supplier<Future<Void>> undeployNode = Future::succeededFuture;

  private WritePath(
      Vertx vertx,
      IngestionSettings settings,
      PostgresSettings postgres,
      ProjectSettings projectSettings,
      EventReader reader,
      EventIndex index,
      Clock clock,
      MeterRegistry meters,
      ClusterMembership membership) {
    this.vertx = vertx;
    this.settings = settings;
    this.membership = membership;
    this.clock = clock;
    pools = WritePathPools.open(vertx, settings, postgres);
    backlog = new JournalBacklog(settings.maxJournalBytes(), clock);
    metrics = new IngestMetrics(meters, backlog);
    deadLetters =
        new DeadLetters(
            vertx, membership, pools.indexing(), pools.decoders(), index, clock, metrics);
    readers = new ProjectEventReaders(pools.intake(), projectSettings, reader);
    var visitors = new VisitorResolver(pools.intake(), projectSettings, clock);
    intake =
        new EventIntake(
            vertx,
            membership,
            pools.intake(),
            pools.parsers(),
            visitors,
            readers,
            memoryBudget,
            backlog,
            clock,
            metrics);
    termVerticles =
        new TermVerticles(
            vertx,
            settings,
            membership,
            pools,
            index,
            clock,
            meters,
            metrics,
            backlog,
            memoryBudget,
            deadLetters);
  }

  /**
   * Takes over the journal from any earlier server. What that one left is replayed in the
   * background, while posts are accepted.
   */
  public static Future<WritePath> start(
      Vertx vertx,
      IngestionSettings settings,
      PostgresSettings postgres,
      ProjectSettings projectSettings,
      EventReader reader,
      EventIndex index,
      Clock clock,
      MeterRegistry meters) {
    ClusterMembership alone = ClusterMembership.alone(settings.workers(), settings.rollupWriters());
    var path =
        new WritePath(
            vertx, settings, postgres, projectSettings, reader, index, clock, meters, alone);
    return path.haltIfFails(path.assign(alone.layout()));
  }

  /**
   * Starts on a node of a cluster, with no lanes or partitions until it is {@linkplain #assign
   * assigned} some.
   */
  public static Future<WritePath> startOnNode(
      Vertx vertx,
      IngestionSettings settings,
      PostgresSettings postgres,
      ProjectSettings projectSettings,
      EventReader reader,
      EventIndex index,
      Clock clock,
      MeterRegistry meters,
      ClusterMembership membership) {
    var path =
        new WritePath(
            vertx, settings, postgres, projectSettings, reader, index, clock, meters, membership);
    return path.haltIfFails(path.deployNodeVerticle());
  }

  /**
   * Drops what this node did in an earlier term, as a crash would, and takes over its share of this
   * one. Calls must not overlap. After a failure, call it again.
   */
  public Future<?> assign(ClusterLayout layout) {
    return termVerticles.undeployAll().compose(dropped -> termVerticles.deployAll(layout));
  }

  /**
   * Succeeds once the post's events are committed. After a storage failure some of them may be
   * stored, and a retry counts once if it has event ids or the same key. After any other failure,
   * none is.
   */
  public Future<PostReceipt> submit(
      Project project, Submission submission, @Nullable String idempotencyKey, PostFormat format) {
    return intake.submit(project, submission, idempotencyKey, format);
  }

  /** Submits a post in Stackroll's own format. */
  public Future<PostReceipt> submit(
      Project project, Submission submission, @Nullable String idempotencyKey) {
    return submit(project, submission, idempotencyKey, PostFormat.EXCEPTIONLESS);
  }

  /**
   * Ends the session of the visitor with this id, and flushes. All that was accepted from them
   * before has then left the journal, and shows in every read.
   *
   * @return the visitor's hash
   */
  public Future<Long> forgetVisitor(long projectId, String id) {
    return intake
        .endSession(projectId, id, clock.instant())
        .compose(visitor -> flush().map(visitor));
  }

  /** Succeeds once everything accepted before shows in every read. */
  public Future<Void> flush() {
    return flushToStores()
        .compose(flushed -> CopierEndpoints.SYNC.ask(vertx, Nothing.NOTHING))
        .mapEmpty();
  }

  /**
   * Call this after storing or deleting a source map. The change holds at once for later posts to
   * this node, and for all nodes once the result completes.
   */
  public Future<Void> sourceMapsChanged() {
    return readers.sourceMapsChanged();
  }

  /** Counts events that were acknowledged, and dropped on purpose before the journal. */
  public void countDropped(String reason, int events) {
    metrics.droppedAtIntake(reason, events);
  }

  /** Counts the events that are accepted and not yet in the rollups. */
  public long backlog() {
    return backlog.events();
  }

  public Future<PipelineHealth> health() {
    return countsOfAllNodes()
        .compose(counts -> deadLetters.count().map(letters -> health(counts, letters)));
  }

  private PipelineHealth health(Counts counts, long letters) {
    return new PipelineHealth(
        backlog.events(),
        backlog.bytes(),
        settings.maxJournalBytes(),
        backlog.age(),
        counts.retainedRows(),
        letters,
        counts.eventsAccepted(),
        counts.flushFailures());
  }

  /** In a cluster this also refreshes the backlog, which the workers of other nodes change. */
  private Future<Counts> countsOfAllNodes() {
    if (membership.layout().isAlone()) {
      return Future.succeededFuture(metrics.counts());
    }
    return backlog
        .refresh(pools.indexing())
        .compose(read -> IngestNodeVerticle.COUNTS.askAll(vertx, Nothing.NOTHING))
        .map(all -> all.stream().reduce(new Counts(0, 0, 0), Counts::plus));
  }

  public DeadLetters deadLetters() {
    return deadLetters;
  }

  /**
   * Refuses new posts, answers those under way, flushes, and frees everything. It fails if events
   * are left in the journal, where the next start finds them.
   */
  public Future<Void> stop() {
    return drain().eventually(this::halt);
  }

  /** Refuses new posts, answers those under way, and flushes, but frees nothing. */
  public Future<Void> drain() {
    ClusterLayout layout = membership.layout();
    boolean idle = layout.ownWorkers().isEmpty() && layout.ownWriters().isEmpty();
    return memoryBudget
        .close()
        .compose(answered -> idle ? Future.succeededFuture() : flushToStores())
        .timeout(MAX_DRAIN.toMillis(), TimeUnit.MILLISECONDS)
        .<Void>mapEmpty()
        .recover(failure -> Future.failedFuture(drainFailure(failure)));
  }

  /** Frees everything without flushing. To the stores, it is a crash. */
  public Future<?> halt() {
    return termVerticles
        .undeployAll()
        .transform(undeployed -> undeployNode.get())
        .transform(all -> pools.close());
  }

  private Future<WritePath> haltIfFails(Future<?> started) {
    return started
        .map(this)
        .recover(failure -> halt().transform(halted -> Future.failedFuture(failure)));
  }

  private Future<String> deployNodeVerticle() {
    return vertx
        .deployVerticle(new IngestNodeVerticle(pools.indexing(), backlog, metrics, deadLetters))
        .onSuccess(id -> undeployNode = () -> vertx.undeploy(id));
  }

  private Future<Nothing> flushToStores() {
    ClusterLayout layout = membership.layout();
    return isCurrent(layout)
        .compose(
            current ->
                current
                    ? layout
                        .atCoordinator(FlushCoordinatorVerticle.FLUSH)
                        .ask(vertx, Nothing.NOTHING)
                    : vertx.timer(STALE_ASSIGNMENT_RETRY_DELAY).compose(paused -> flushToStores()))
        .recover(
            failure ->
                membership.layout().term() == layout.term()
                    ? Future.failedFuture(failure)
                    : flushToStores());
  }

  /** The workers of a past term would flush without what their successors have accepted. */
  private Future<Boolean> isCurrent(ClusterLayout layout) {
    return layout.isAlone()
        ? Future.succeededFuture(true)
        : new NodeLeases(pools.intake())
            .roster()
            .map(
                roster -> {
                  membership.requireLease();
                  return roster.term() == layout.term();
                });
  }

  private Problem drainFailure(Throwable failure) {
    String why =
        failure instanceof TimeoutException
            ? "Flushing took more than %d s.".formatted(MAX_DRAIN.toSeconds())
            : failure.getMessage();
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "%d events stay in the journal, and the next start replays them. %s"
            .formatted(backlog.events(), why),
        failure);
  }
}
