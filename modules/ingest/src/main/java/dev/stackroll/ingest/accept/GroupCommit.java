package dev.stackroll.ingest.accept;

import com.google.common.collect.Sets;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.RemoteCodec;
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

/**
 * Runs a worker's {@link AcceptTransaction}, one at a time. A post is committed at once if the
 * worker is idle, and otherwise shares the next commit with all others that are waiting.
 */
public final class GroupCommit {
  /** Answers after the commit. The timeout only matters while PostgreSQL hangs. */
  public static final Endpoint<List<JournalCandidate>, Integer> ACCEPT =
      new Endpoint<>(
          "worker.accept",
          Duration.ofSeconds(15),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  /** At this size a commit's fixed cost is negligible, and a larger group only waits longer. */
  private static final long MAX_GROUP_BYTES = 4L << 20;

  /** A database that hangs gives no error, and its posts must still be refused quickly. */
  private static final Duration STALLED_AFTER = Duration.ofSeconds(5);

  private record WaitingPost(List<JournalCandidate> candidates, Promise<Integer> answer) {}

  private final Vertx vertx;
  private final Function<List<JournalCandidate>, Future<List<JournalCandidate>>> commit;
  private final Queue<WaitingPost> waiting = new ArrayDeque<>();
  private boolean committing;
  private boolean stalled;

  /** The commit function returns the candidates that were not repeats. */
  public GroupCommit(
      Vertx vertx, Function<List<JournalCandidate>, Future<List<JournalCandidate>>> commit) {
    this.vertx = vertx;
    this.commit = commit;
  }

  /**
   * Returns the number of repeats among the candidates. The queue needs no bound of its own,
   * because the {@link PostMemoryBudget} has reserved memory for everything in it.
   */
  public Future<Integer> accept(List<JournalCandidate> candidates) {
    if (stalled) {
      return Future.failedFuture(stall());
    }
    Promise<Integer> answer = Promise.promise();
    waiting.add(new WaitingPost(candidates, answer));
    commitNext();
    return answer.future();
  }

  private void commitNext() {
    if (committing || waiting.isEmpty()) {
      return;
    }
    committing = true;
    List<WaitingPost> group = takeGroup();
    long stallTimer = vertx.setTimer(STALLED_AFTER.toMillis(), timer -> refuseWaiting());
    Future.succeededFuture(group.stream().flatMap(post -> post.candidates().stream()).toList())
        .compose(commit)
        .onComplete(
            outcome -> {
              vertx.cancelTimer(stallTimer);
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

  private static void answer(List<WaitingPost> group, List<JournalCandidate> stored) {
    if (stored.size() == group.stream().mapToInt(post -> post.candidates().size()).sum()) {
      group.forEach(post -> post.answer().complete(0));
      return;
    }
    // A repeat may equal the candidate that it repeats.
    Set<JournalCandidate> fresh = Sets.newIdentityHashSet();
    fresh.addAll(stored);
    for (WaitingPost post : group) {
      post.answer()
          .complete((int) post.candidates().stream().filter(each -> !fresh.contains(each)).count());
    }
  }

  private List<WaitingPost> takeGroup() {
    List<WaitingPost> group = new ArrayList<>();
    long bytes = 0;
    while (bytes < MAX_GROUP_BYTES && !waiting.isEmpty()) {
      WaitingPost post = waiting.remove();
      group.add(post);
      bytes += post.candidates().stream().mapToLong(JournalCandidate::heapBytes).sum();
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
