package dev.stackroll.ingest;

import dev.stackroll.model.Project;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Rejection;
import dev.stackroll.protocol.Submission;
import dev.stackroll.rollup.Routing;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a post from its bytes to the workers of its lanes. Usable from any verticle. */
final class Edge {
  private final Vertx vertx;
  private final int workers;
  private final EventReader reader;
  private final WorkerExecutor parsers;
  private final Claims claims;
  private final ReleaseSightings sightings;
  private final Backlog backlog;
  private final IngestMetrics metrics;
  private final Intake intake;
  private final AtomicInteger posts = new AtomicInteger();

  private record Parsed(Post post, List<Rejection> rejections) {}

  Edge(Wiring wiring, EventReader reader) {
    this.vertx = wiring.vertx();
    this.workers = wiring.settings().workers();
    this.reader = reader;
    this.parsers = wiring.resources().parsers();
    this.claims = new Claims(wiring.resources().edge(), wiring.clock());
    this.sightings = new ReleaseSightings(wiring.resources().edge());
    this.backlog = wiring.backlog();
    this.metrics = wiring.metrics();
    this.intake = wiring.intake();
  }

  Future<Receipt> submit(Project project, Submission submission, @Nullable String key) {
    // Inside compose, a refusal that is thrown becomes the answer.
    return Future.succeededFuture()
        .compose(start -> admit(project, submission, key))
        .onSuccess(metrics::answered)
        .onFailure(metrics::refused);
  }

  /** Refuses new posts, and completes when those under way have been answered. */
  Future<Void> close() {
    return intake.close();
  }

  private Future<Receipt> admit(Project project, Submission submission, @Nullable String key) {
    backlog.requireRoom();
    Intake.Share memory = intake.admit();
    return Future.succeededFuture()
        .compose(
            start -> {
              memory.take(submission.body().length);
              return parsers.executeBlocking(() -> parse(project, submission, key, memory), false);
            })
        .compose(parsed -> store(project, parsed))
        .andThen(outcome -> memory.release());
  }

  private Parsed parse(
      Project project, Submission submission, @Nullable String key, Intake.Share memory) {
    int defaultLane = Math.floorMod(posts.getAndIncrement(), Routing.LANES);
    var post = new Post(project, submission, key, defaultLane, memory);
    return new Parsed(post, reader.read(submission, post::add));
  }

  private Future<Receipt> store(Project project, Parsed parsed) {
    Post post = parsed.post();
    Future<Void> keyIsFree =
        post.key() == null ? Future.succeededFuture() : claims.tieToBody(post.key());
    return keyIsFree
        .compose(tied -> sightings.record(project.id(), post.releases()))
        .compose(recorded -> handToWorkers(post.candidates()))
        .map(new Receipt(post.candidates().size(), parsed.rejections()));
  }

  private Future<?> handToWorkers(List<Candidate> candidates) {
    List<Future<Nothing>> commits = new ArrayList<>();
    candidates.stream()
        .collect(Collectors.groupingBy(candidate -> Routing.workerOf(candidate.lane(), workers)))
        .forEach((worker, own) -> commits.add(WorkerVerticle.ACCEPT.at(worker).ask(vertx, own)));
    return Future.join(commits);
  }
}
