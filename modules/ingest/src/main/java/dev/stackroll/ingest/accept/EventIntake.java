package dev.stackroll.ingest.accept;

import static java.util.Objects.requireNonNull;

import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.ingest.visitor.VisitorResolver;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Project;
import dev.stackroll.postgres.Database;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Parses a post, and hands its events to the {@link GroupCommit} of the worker that owns each
 * event's lane. It may be called from any verticle.
 */
public final class EventIntake {
  /** A post as it arrived, before it is parsed. */
  record Post(
      long projectId, Submission submission, @Nullable String idempotencyKey, PostFormat format) {}

  private final Vertx vertx;
  private final ClusterMembership membership;
  private final VisitorResolver visitors;
  private final ProjectEventReaders readers;
  private final WorkerExecutor parsers;
  private final DeduplicationKeys deduplicationKeys;
  private final ReleaseSightings sightings;
  private final JournalBacklog backlog;
  private final IngestMetrics metrics;
  private final PostMemoryBudget memoryBudget;
  private final AtomicInteger postCounter = new AtomicInteger();

  public EventIntake(
      Vertx vertx,
      ClusterMembership membership,
      Database database,
      WorkerExecutor parsers,
      VisitorResolver visitors,
      ProjectEventReaders readers,
      PostMemoryBudget memoryBudget,
      JournalBacklog backlog,
      Clock clock,
      IngestMetrics metrics) {
    this.vertx = vertx;
    this.membership = membership;
    this.visitors = visitors;
    this.readers = readers;
    this.parsers = parsers;
    this.deduplicationKeys = new DeduplicationKeys(database, clock);
    this.sightings = new ReleaseSightings(database);
    this.backlog = backlog;
    this.metrics = metrics;
    this.memoryBudget = memoryBudget;
  }

  public Future<PostReceipt> submit(
      Project project, Submission submission, @Nullable String key, PostFormat format) {
    // Inside compose, a refusal that is thrown becomes the answer.
    return Future.succeededFuture()
        .compose(start -> admit(new Post(project.id(), submission, key, format)))
        .onSuccess(receipt -> metrics.answered(receipt.accepted(), receipt.rejected().size()))
        .onFailure(metrics::refused);
  }

  /** Journals the end of a visitor's session behind their events, and returns their hash. */
  public Future<Long> endSession(long projectId, String id, Instant now) {
    return visitors
        .of(projectId)
        .compose(identifier -> parsers.executeBlocking(() -> identifier.ofId(id), false))
        .compose(
            identified -> {
              int lane = requireNonNull(identified.lane());
              Instant arrival = now.truncatedTo(ChronoUnit.MICROS);
              var content = new JournalCandidate.Ready(new JournalRecord.Erasure());
              var erasure =
                  new JournalCandidate(
                      lane, null, null, projectId, arrival, identified.visitor(), content);
              return handToWorkers(List.of(erasure)).map(identified.visitor().hash());
            });
  }

  private Future<PostReceipt> admit(Post post) {
    // A node that has lost its lease may have missed that the project's key was rotated.
    membership.requireLease();
    backlog.requireRoom();
    PostMemoryBudget.Share memory = memoryBudget.admit();
    return Future.succeededFuture()
        .compose(start -> parse(post, memory))
        .compose(parsed -> store(post.projectId(), parsed))
        .andThen(outcome -> memory.release());
  }

  private Future<ParsedPost> parse(Post post, PostMemoryBudget.Share memory) {
    memory.take(post.submission().body().length);
    int defaultLane = Math.floorMod(postCounter.getAndIncrement(), WriteRouting.LANES);
    Future<VisitorResolver.Identifier> identifier = visitors.of(post.projectId());
    Future<EventReader> reader = readers.of(post.projectId());
    Callable<ParsedPost> parse =
        () ->
            new ParsedPost(post, defaultLane, memory, identifier.result(), reader.result()).read();
    return Future.all(identifier, reader).compose(both -> parsers.executeBlocking(parse, false));
  }

  private Future<PostReceipt> store(long projectId, ParsedPost post) {
    Future<Void> keyIsFree =
        post.key() == null ? Future.succeededFuture() : deduplicationKeys.tieToBody(post.key());
    return keyIsFree
        .compose(tied -> sightings.record(projectId, post.releases()))
        .compose(recorded -> handToWorkers(post.candidates()))
        .map(post::receipt);
  }

  /** Returns the number of repeats, once every worker has committed its share. */
  private Future<Integer> handToWorkers(List<JournalCandidate> candidates) {
    ClusterLayout layout = membership.layout();
    layout.requireRole(NodeRole.WORKER);
    int workers = layout.workers().size();
    List<Future<Integer>> commits = new ArrayList<>();
    candidates.stream()
        .collect(
            Collectors.groupingBy(candidate -> WriteRouting.workerOf(candidate.lane(), workers)))
        .forEach((worker, own) -> commits.add(handTo(layout, worker, own)));
    return Future.join(commits).map(all -> commits.stream().mapToInt(Future::result).sum());
  }

  /** Candidates that no worker took before their lanes moved go to the new owners. */
  private Future<Integer> handTo(ClusterLayout layout, int worker, List<JournalCandidate> own) {
    return layout
        .atWorker(GroupCommit.ACCEPT, worker)
        .ask(vertx, own)
        .recover(
            failure ->
                Endpoint.wasNotTaken(failure) && membership.layout().term() != layout.term()
                    ? handToWorkers(own)
                    : Future.failedFuture(failure));
  }
}
