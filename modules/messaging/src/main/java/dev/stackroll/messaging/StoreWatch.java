package dev.stackroll.messaging;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.internal.ContextInternal;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pings one store every second, and so tells an outage from a slow query, which a query's own time
 * limit cannot. Any verticle may use it once it is deployed.
 */
public final class StoreWatch extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(StoreWatch.class);

  private static final Duration PING_INTERVAL = Duration.ofSeconds(1);

  /** Silence is counted in pings and not by the clock, which runs on while this JVM is paused. */
  static final int MAX_UNANSWERED_PINGS = 4;

  /** A store that answers no ping for this long is down. */
  public static final Duration MAX_SILENCE = PING_INTERVAL.multipliedBy(MAX_UNANSWERED_PINGS);

  private final String store;
  private final Problem outage;
  private final Supplier<Future<Void>> ping;
  private final Set<Promise<?>> awaited = ConcurrentHashMap.newKeySet();
  private int unansweredPings;
  private volatile boolean down;

  /**
   * @param consequences tells users, in sentences, what an outage means for their events
   * @param ping needs a connection of its own, or it would wait behind slow queries. It must end on
   *     the caller's context, and give up after about {@link #MAX_SILENCE}.
   */
  public StoreWatch(String store, String consequences, Supplier<Future<Void>> ping) {
    this.store = store;
    this.ping = ping;
    outage =
        new Problem(
            Problem.Code.STORAGE_FAILURE, "%s does not answer. %s".formatted(store, consequences));
  }

  @Override
  public Future<?> start() {
    scheduleCheck();
    return Future.succeededFuture();
  }

  public String store() {
    return store;
  }

  public boolean isDown() {
    return down;
  }

  public String outageMessage() {
    return outage.getMessage();
  }

  /** Refuses work during an outage, and stops waiting for it when one begins. It may run on. */
  public <T> Future<T> untilDown(Supplier<Future<T>> work) {
    Promise<T> outcome = ((ContextInternal) vertx.getOrCreateContext()).promise();
    awaited.add(outcome);
    // Inside compose, work that throws is not left in the set.
    Future.succeededFuture()
        .compose(start -> down ? Future.<T>failedFuture(outage) : work.get())
        .onSuccess(outcome::tryComplete)
        .onFailure(outcome::tryFail);
    return outcome.future().andThen(ended -> awaited.remove(outcome));
  }

  /** Lets work run to its own end. If it fails for want of a store, an outage is the reason. */
  public <T> Future<T> namingOutage(Future<T> work) {
    return work.recover(
        failure -> Future.failedFuture(down && outage.code().isCodeOf(failure) ? outage : failure));
  }

  /** After a pause, a periodic timer would run all the checks that it missed at once. */
  private void scheduleCheck() {
    vertx.setTimer(
        PING_INTERVAL.toMillis(),
        fired -> {
          scheduleCheck();
          check();
        });
  }

  /** No ping waits for the one before it, which may be lost with its connection. */
  void check() {
    if (unansweredPings < MAX_UNANSWERED_PINGS) {
      unansweredPings++;
    } else if (!down) {
      LOG.warn("{} does not answer", store);
      down = true;
      awaited.forEach(outcome -> outcome.tryFail(outage));
    }
    ping.get()
        .onSuccess(answer -> noteAnswer())
        .onFailure(failure -> LOG.debug("A ping of {} failed", store, failure));
  }

  private void noteAnswer() {
    if (down) {
      LOG.info("{} answers again", store);
    }
    down = false;
    unansweredPings = 0;
  }
}
