package dev.stackroll.ingest;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Project;
import dev.stackroll.model.Role;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Membership;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Rejection;
import dev.stackroll.protocol.Submission;
import dev.stackroll.rollup.Routing;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a post from its bytes to the workers of its lanes. Usable from any verticle. */
final class Edge {
  private final Vertx vertx;
  private final Membership membership;
  private final Visitors visitors;
  private final ProjectReaders readers;
  private final WorkerExecutor parsers;
  private final Claims claims;
  private final ReleaseSightings sightings;
  private final Backlog backlog;
  private final IngestMetrics metrics;
  private final Intake intake;
  private final AtomicInteger posts = new AtomicInteger();

  private record Parsed(Post post, List<Rejection> rejections) {}

  Edge(Wiring wiring, Visitors visitors, ProjectReaders readers) {
    this.vertx = wiring.vertx();
    this.membership = wiring.membership();
    this.visitors = visitors;
    this.readers = readers;
    this.parsers = wiring.resources().parsers();
    this.claims = new Claims(wiring.resources().edge(), wiring.clock());
    this.sightings = new ReleaseSightings(wiring.resources().edge());
    this.backlog = wiring.backlog();
    this.metrics = wiring.metrics();
    this.intake = wiring.intake();
  }

  Future<Receipt> submit(
      Project project, Submission submission, @Nullable String key, Format format) {
    // Inside compose, a refusal that is thrown becomes the answer.
    return Future.succeededFuture()
        .compose(start -> admit(project, submission, key, format))
        .onSuccess(metrics::answered)
        .onFailure(metrics::refused);
  }

  /** Journals the end of a visitor's session, in their order, and gives their hash. */
  Future<Long> endSession(long projectId, String id, Instant now) {
    return visitors
        .of(projectId)
        .compose(identifier -> parsers.executeBlocking(() -> identifier.ofId(id), false))
        .compose(
            who -> {
              var erasure =
                  new Candidate(
                      requireNonNull(who.lane()),
                      null,
                      null,
                      projectId,
                      now.truncatedTo(ChronoUnit.MICROS),
                      who.visitor(),
                      new Candidate.Ready(new JournalRecord.Erasure()));
              return handToWorkers(List.of(erasure)).map(who.visitor().hash());
            });
  }

  /** Refuses new posts, and completes when those under way have been answered. */
  Future<Void> close() {
    return intake.close();
  }

  private Future<Receipt> admit(
      Project project, Submission submission, @Nullable String key, Format format) {
    // Without its lease, a node may have missed that the key was rotated.
    membership.requireLease();
    backlog.requireRoom();
    Intake.Share memory = intake.admit();
    return Future.succeededFuture()
        .compose(
            start -> {
              memory.take(submission.body().length);
              return parse(project, submission, key, format, memory);
            })
        .compose(parsed -> store(project, parsed))
        .andThen(outcome -> memory.release());
  }

  private Future<Parsed> parse(
      Project project,
      Submission submission,
      @Nullable String key,
      Format format,
      Intake.Share memory) {
    int defaultLane = Math.floorMod(posts.getAndIncrement(), Routing.LANES);
    Future<Visitors.Identifier> identifier = visitors.of(project.id());
    Future<EventReader> reader = readers.of(project.id());
    return Future.all(identifier, reader)
        .compose(
            both ->
                parsers.executeBlocking(
                    () -> {
                      var post =
                          new Post(
                              project,
                              submission,
                              key,
                              defaultLane,
                              memory,
                              identifier.result(),
                              reader.result().scrubber());
                      return new Parsed(post, format.read(submission, reader.result(), post));
                    },
                    false));
  }

  private Future<Receipt> store(Project project, Parsed parsed) {
    Post post = parsed.post();
    Future<Void> keyIsFree =
        post.key() == null ? Future.succeededFuture() : claims.tieToBody(post.key());
    return keyIsFree
        .compose(tied -> sightings.record(project.id(), post.releases()))
        .compose(recorded -> handToWorkers(post.candidates()))
        .map(repeats -> new Receipt(post.candidates().size(), repeats, parsed.rejections()));
  }

  /** Gives the number of repeats. */
  private Future<Integer> handToWorkers(List<Candidate> candidates) {
    Layout layout = membership.layout();
    layout.require(Role.WORKER);
    int workers = layout.workers().size();
    List<Future<Integer>> commits = new ArrayList<>();
    candidates.stream()
        .collect(Collectors.groupingBy(candidate -> Routing.workerOf(candidate.lane(), workers)))
        .forEach((worker, own) -> commits.add(handTo(layout, worker, own)));
    return Future.join(commits).map(all -> commits.stream().mapToInt(Future::result).sum());
  }

  /** What no worker took before its lanes moved goes to their new owners. */
  private Future<Integer> handTo(Layout layout, int worker, List<Candidate> own) {
    return layout
        .atWorker(WorkerVerticle.ACCEPT, worker)
        .ask(vertx, own)
        .recover(
            failure ->
                Endpoint.wasUntaken(failure) && membership.layout().term() != layout.term()
                    ? handToWorkers(own)
                    : Future.failedFuture(failure));
  }
}
