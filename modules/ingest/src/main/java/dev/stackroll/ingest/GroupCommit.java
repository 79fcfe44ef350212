package dev.stackroll.ingest;

import com.google.common.collect.Sets;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;

/** Commits at once when idle, and otherwise lets the posts that are waiting share a commit. */
final class GroupCommit {
  /** A commit's fixed cost is lost in this much; a larger group would only wait longer. */
  private static final long MAX_GROUP_BYTES = 4L << 20;

  /** A database that hangs gives no error, and its posts must still be refused quickly. */
  private static final Duration STALLED_AFTER = Duration.ofSeconds(5);

  private record Waiting(List<Candidate> candidates, Promise<Integer> answer) {}

  private final Vertx vertx;
  private final Function<List<Candidate>, Future<List<Candidate>>> commit;
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private boolean committing;
  private boolean stalled;

  /** The commit gives the candidates that were no repeats. */
  GroupCommit(Vertx vertx, Function<List<Candidate>, Future<List<Candidate>>> commit) {
    this.vertx = vertx;
    this.commit = commit;
  }

  /**
   * Gives the number of repeats among the candidates. The queue needs no bound of its own, since
   * the {@link Intake} holds room for all in it.
   */
  Future<Integer> accept(List<Candidate> candidates) {
    if (stalled) {
      return Future.failedFuture(stall());
    }
    Promise<Integer> answer = Promise.promise();
    waiting.add(new Waiting(candidates, answer));
    commitNext();
    return answer.future();
  }

  private void commitNext() {
    if (committing || waiting.isEmpty()) {
      return;
    }
    committing = true;
    List<Waiting> group = takeGroup();
    long watch = vertx.setTimer(STALLED_AFTER.toMillis(), timer -> refuseWaiting());
    Future.succeededFuture(group.stream().flatMap(post -> post.candidates().stream()).toList())
        .compose(commit)
        .onComplete(
            outcome -> {
              vertx.cancelTimer(watch);
              stalled = false;
              committing = false;
              commitNext();
              if (outcome.succeeded()) {
                answer(group, outcome.result());
              } else {
                group.forEach(post -> post.answer().fail(outcome.cause()));
              }
            });
  }

  private static void answer(List<Waiting> group, List<Candidate> stored) {
    if (stored.size() == group.stream().mapToInt(post -> post.candidates().size()).sum()) {
      group.forEach(post -> post.answer().complete(0));
      return;
    }
    // A repeat may equal the candidate that it repeats.
    Set<Candidate> fresh = Sets.newIdentityHashSet();
    fresh.addAll(stored);
    for (Waiting post : group) {
      post.answer()
          .complete((int) post.candidates().stream().filter(each -> !fresh.contains(each)).count());
    }
  }

  private List<Waiting> takeGroup() {
    List<Waiting> group = new ArrayList<>();
    long bytes = 0;
    while (bytes < MAX_GROUP_BYTES && !waiting.isEmpty()) {
      Waiting post = waiting.remove();
      group.add(post);
      bytes += post.candidates().stream().mapToLong(Candidate::weight).sum();
    }
    return group;
  }

  private void refuseWaiting() {
    stalled = true;
    while (!waiting.isEmpty()) {
      waiting.remove().answer().fail(stall());
    }
  }

  private static Problem stall() {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "PostgreSQL has not finished a commit in %d s. Try again shortly."
            .formatted(STALLED_AFTER.toSeconds()));
  }
}
