package dev.stackroll.ingest;

import dev.stackroll.catalog.Nodes;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.ingest.NodeVerticle.Counts;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.bus.Copier;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Membership;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.rollup.Routing;
import dev.stackroll.rollup.Writers;
import dev.stackroll.search.EventIndex;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything between a post and the stores. A Vert.x instance has one at a time, after {@link
 * Endpoint#registerCodec} and the migrations. Its methods may be called from any verticle.
 */
public final class WritePath {
  /** Service managers commonly kill a process 30 s after asking it to stop. */
  private static final Duration MAX_DRAIN = Duration.ofSeconds(20);

  /** Until the node may have heard of a new term. */
  private static final Duration NEWS_PAUSE = Duration.ofMillis(100);

  private final Wiring wiring;
  private final MeterRegistry meters;
  private final ProjectReaders readers;
  private final Edge edge;

  /** Undeploys each verticle of the term, the last deployed first. */
  private final Deque<Supplier<Future<Void>>> deployed = new ConcurrentLinkedDeque<>();

  private volatile Supplier<Future<Void>> undeployNode = Future::succeededFuture;

  private WritePath(
      Wiring wiring, ProjectSettings projectSettings, EventReader reader, MeterRegistry meters) {
    this.meters = meters;
    this.wiring = wiring;
    this.readers = new ProjectReaders(wiring, projectSettings, reader);
    this.edge = new Edge(wiring, new Visitors(wiring, projectSettings), readers);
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
    var path =
        new WritePath(
            Wiring.of(vertx, settings, postgres, index, clock, meters),
            projectSettings,
            reader,
            meters);
    return path.haltUnless(path.assign(path.wiring.layout()));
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
      Membership membership) {
    var path =
        new WritePath(
            Wiring.of(vertx, settings, postgres, index, clock, meters, membership),
            projectSettings,
            reader,
            meters);
    return path.haltUnless(
        vertx
            .deployVerticle(new NodeVerticle(path.wiring))
            .onSuccess(id -> path.undeployNode = () -> vertx.undeploy(id)));
  }

  /**
   * Drops what this node did in an earlier term, as a crash would, and takes over its share of this
   * one. One call at a time; after a failure, call again.
   */
  public Future<?> assign(Layout layout) {
    return undeployTerm()
        .compose(
            dropped ->
                Writers.deploy(
                    wiring.vertx(), layout, wiring.resources().writing(), wiring.clock(), meters))
        .onSuccess(writers -> deployed.push(writers::undeploy))
        .compose(writers -> deployWorkers(layout, writers))
        .compose(workers -> layout.hasDuties() ? deployDuties(layout) : Future.succeededFuture());
  }

  /**
   * Succeeds once the post's events are committed. After a storage failure some of them may be
   * stored, and a retry counts once if it has event ids or the same key. After any other failure,
   * none is.
   */
  public Future<Receipt> submit(
      Project project, Submission submission, @Nullable String idempotencyKey, Format format) {
    return edge.submit(project, submission, idempotencyKey, format);
  }

  /** The same for events in Stackroll's own format. */
  public Future<Receipt> submit(
      Project project, Submission submission, @Nullable String idempotencyKey) {
    return submit(project, submission, idempotencyKey, Format.EVENTS);
  }

  /**
   * Ends the session of the visitor with this id, and flushes. All that was accepted from them
   * before has then left the journal, and shows in every read.
   *
   * @return the visitor's hash
   */
  public Future<Long> forgetVisitor(long projectId, String id) {
    return edge.endSession(projectId, id, wiring.clock().instant())
        .compose(visitor -> flush().map(visitor));
  }

  /** Succeeds once everything accepted before shows in every read. */
  public Future<Void> flush() {
    return flushToStores()
        .compose(flushed -> Copier.SYNC.ask(wiring.vertx(), Nothing.NOTHING))
        .mapEmpty();
  }

  /**
   * Call after storing or deleting one. It then holds for every later post here, and once this
   * completes, on every node.
   */
  public Future<Void> sourceMapsChanged() {
    return readers.sourceMapsChanged();
  }

  /** Counts events that were acknowledged, and dropped on purpose before the journal. */
  public void countDropped(String reason, int events) {
    wiring.metrics().droppedAtEdge(reason, events);
  }

  /** The events that are accepted and not yet rolled up. */
  public long backlog() {
    return wiring.backlog().events();
  }

  public Future<PipelineHealth> health() {
    Backlog backlog = wiring.backlog();
    Future<Counts> counts =
        wiring.layout().isAlone()
            ? Future.succeededFuture(Counts.of(wiring.metrics()))
            : backlog
                .read(wiring.resources().following())
                .compose(read -> NodeVerticle.COUNTS.askAll(wiring.vertx(), Nothing.NOTHING))
                .map(all -> all.stream().reduce(new Counts(0, 0, 0), Counts::plus));
    return counts
        .compose(summed -> deadLetters().count())
        .map(
            deadLetters ->
                new PipelineHealth(
                    backlog.events(),
                    backlog.bytes(),
                    wiring.settings().maxJournalBytes(),
                    backlog.age(),
                    counts.result().retainedRows(),
                    deadLetters,
                    counts.result().eventsAccepted(),
                    counts.result().flushFailures()));
  }

  public DeadLetters deadLetters() {
    return wiring.deadLetters();
  }

  /**
   * Refuses new posts, answers those under way, flushes, and frees everything. It fails if events
   * are left in the journal, where the next start finds them.
   */
  public Future<Void> stop() {
    return drain().eventually(this::halt);
  }

  /** The first half of {@link #stop}. A node with no worker or writer has nothing to flush. */
  public Future<Void> drain() {
    Layout layout = wiring.layout();
    boolean idle = layout.ownWorkers().isEmpty() && layout.ownWriters().isEmpty();
    return edge.close()
        .compose(answered -> idle ? Future.succeededFuture() : flushToStores())
        .timeout(MAX_DRAIN.toMillis(), TimeUnit.MILLISECONDS)
        .<Void>mapEmpty()
        .recover(failure -> Future.failedFuture(undrained(failure)));
  }

  /** Frees everything without flushing. To the stores, it is a crash. */
  public Future<?> halt() {
    return undeployTerm()
        .transform(term -> undeployNode.get())
        .transform(all -> wiring.resources().close());
  }

  private Future<WritePath> haltUnless(Future<?> started) {
    return started
        .map(this)
        .recover(failure -> halt().transform(halted -> Future.failedFuture(failure)));
  }

  private Future<Void> undeployTerm() {
    Future<Void> undeployed = Future.succeededFuture();
    while (!deployed.isEmpty()) {
      Supplier<Future<Void>> undeploy = deployed.pop();
      undeployed = undeployed.transform(previous -> undeploy.get());
    }
    return undeployed.otherwiseEmpty();
  }

  private Future<String> deployDuties(Layout layout) {
    return deploy(
            new FlushCoordinator(wiring.settings(), layout, wiring.backlog(), wiring.metrics()))
        .compose(coordinator -> deploy(new Sweeper(wiring)));
  }

  private Future<?> deployWorkers(Layout layout, Writers writers) {
    return Future.join(
        layout.ownWorkers().stream()
            .map(
                worker ->
                    Lease.take(
                            wiring.resources().following(),
                            Routing.lanesOf(worker, layout.workers().size()),
                            layout.term())
                        .compose(
                            lease ->
                                deploy(new WorkerVerticle(wiring, layout, worker, lease, writers))))
            .toList());
  }

  private Future<String> deploy(VerticleBase verticle) {
    Vertx vertx = wiring.vertx();
    return vertx.deployVerticle(verticle).onSuccess(id -> deployed.push(() -> vertx.undeploy(id)));
  }

  private Future<Nothing> flushToStores() {
    Layout layout = wiring.layout();
    return isCurrent(layout)
        .compose(
            current ->
                current
                    ? layout
                        .atCoordinator(FlushCoordinator.FLUSH)
                        .ask(wiring.vertx(), Nothing.NOTHING)
                    : wiring.vertx().timer(NEWS_PAUSE).compose(paused -> flushToStores()))
        .recover(
            failure ->
                wiring.layout().term() == layout.term()
                    ? Future.failedFuture(failure)
                    : flushToStores());
  }

  /**
   * The workers of a past term would answer a flush without what their successors have accepted.
   */
  private Future<Boolean> isCurrent(Layout layout) {
    return layout.isAlone()
        ? Future.succeededFuture(true)
        : new Nodes(wiring.resources().edge())
            .roster()
            .map(
                roster -> {
                  wiring.membership().requireLease();
                  return roster.term() == layout.term();
                });
  }

  private Problem undrained(Throwable failure) {
    String why =
        failure instanceof TimeoutException
            ? "Flushing took more than %d s.".formatted(MAX_DRAIN.toSeconds())
            : failure.getMessage();
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "%d events stay in the journal, and the next start replays them. %s"
            .formatted(wiring.backlog().events(), why),
        failure);
  }
}
