package dev.stackroll.bridge;

import dev.stackroll.alerts.transitions.TransitionNotice;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Notices;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.MessageConsumer;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the private notices into public ones, and hands them on in rounds, once reads show what
 * they tell. It is used on one context of the server's Vert.x.
 */
final class NoticeFeed {
  private static final Logger LOG = LoggerFactory.getLogger(NoticeFeed.class);

  /** Each round has Elasticsearch refresh, which slows indexing if it is done often. */
  private static final Duration PAUSE_BETWEEN_ROUNDS = Duration.ofSeconds(1);

  /** Past this many in one round, a notice is dropped and counted. */
  private static final int MAX_PENDING = 100_000;

  private final Vertx vertx;
  private final Counter dropped;
  private final Function<List<PublicNotice>, Future<?>> deliver;
  private final List<MessageConsumer<?>> subscriptions;

  /** The key is the subject, so that a later state replaces an earlier one. */
  private final Map<Object, PublicNotice> pending = new LinkedHashMap<>();

  private boolean inRound;
  private boolean closed;

  /** Listens until it is closed. The next round waits for {@code deliver}, which must not fail. */
  NoticeFeed(Vertx vertx, MeterRegistry meters, Function<List<PublicNotice>, Future<?>> deliver) {
    this.vertx = vertx;
    this.deliver = deliver;
    dropped = meters.counter("stackroll.bus.notices.dropped");
    subscriptions =
        List.of(
            Notices.STACKS_CHANGED.subscribe(
                vertx,
                notice -> gather(notice.stacks(), Notices.ChangedStack::id, PublicNotice::of)),
            TransitionNotice.TOPIC.subscribe(
                vertx, notice -> gather(notice.transitions(), each -> each, PublicNotice::of)),
            Notices.FLUSHED.subscribe(
                vertx, notice -> gather(notice.projectIds(), id -> id, PublicNotice::flushed)));
  }

  void close() {
    closed = true;
    subscriptions.forEach(MessageConsumer::unregister);
  }

  private <T> void gather(
      Collection<T> items, Function<T, Object> subjectOf, Function<T, PublicNotice> view) {
    for (T item : items) {
      Object subject = subjectOf.apply(item);
      if (pending.size() < MAX_PENDING || pending.containsKey(subject)) {
        pending.put(subject, view.apply(item));
      } else {
        dropped.increment();
      }
    }
    startRound();
  }

  /** What arrives from here on waits for the next round, since this one's refresh may miss it. */
  private void startRound() {
    if (!inRound && !pending.isEmpty()) {
      inRound = true;
      List<PublicNotice> round = List.copyOf(pending.values());
      pending.clear();
      announce(round);
    }
  }

  private void announce(List<PublicNotice> round) {
    if (closed) {
      return;
    }
    // A refresh is not enough: a flush is announced before its stacks have been copied.
    CopierEndpoints.SYNC
        .ask(vertx, Endpoint.Nothing.NOTHING)
        .compose(readable -> closed ? Future.succeededFuture() : deliver.apply(round))
        .onSuccess(delivered -> afterPause(this::endRound))
        .onFailure(
            failure -> {
              LOG.debug("Changes cannot be read yet, and are held back", failure);
              afterPause(() -> announce(round));
            });
  }

  private void endRound() {
    inRound = false;
    startRound();
  }

  private void afterPause(Runnable next) {
    if (!closed) {
      vertx.setTimer(PAUSE_BETWEEN_ROUNDS.toMillis(), fired -> next.run());
    }
  }
}
