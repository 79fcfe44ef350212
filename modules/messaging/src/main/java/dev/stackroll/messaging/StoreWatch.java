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

/**
 * Pings one store every second, and so tells an outage from a slow query, which a query's own time
 * limit cannot. Any verticle may use it once it is deployed.
 */
public final class StoreWatch extends VerticleBase {
  /** A store that leaves a ping unanswered for this long is down. */
  public static final Duration MAX_SILENCE = Duration.ofSeconds(4);

  private static final Duration PING_INTERVAL = Duration.ofSeconds(1);

  private final String store;
  private final Problem outage;
  private final Supplier<Future<Void>> ping;
  private final SerialJob pinging;
  private final Set<Promise<?>> awaited = ConcurrentHashMap.newKeySet();
  private volatile boolean down;

  /**
   * @param consequences tells users, in sentences, what an outage means for their events
   * @param ping needs a connection of its own, or it would wait behind slow queries
   */
  public StoreWatch(String store, String consequences, Supplier<Future<Void>> ping) {
    this.store = store;
    this.ping = ping;
    outage =
        new Problem(
            Problem.Code.STORAGE_FAILURE, "%s does not answer. %s".formatted(store, consequences));
    pinging = new SerialJob("Pinging " + store, this::check);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(PING_INTERVAL.toMillis(), tick -> pinging.requestRun());
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    // A ping that hangs must not hold up the stop.
    var unused = pinging.stop();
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

  /** Refuses work during an outage, but waits for work that has begun. */
  public <T> Future<T> unlessDown(Supplier<Future<T>> work) {
    return down ? Future.failedFuture(outage) : work.get();
  }

  /** Refuses work during an outage, and stops waiting for it when one begins. It may run on. */
  public <T> Future<T> untilDown(Supplier<Future<T>> work) {
    Promise<T> outcome = ((ContextInternal) vertx.getOrCreateContext()).promise();
    awaited.add(outcome);
    // Inside compose, work that throws is not left in the set.
    Future.succeededFuture()
        .compose(start -> unlessDown(work))
        .onSuccess(outcome::tryComplete)
        .onFailure(outcome::tryFail);
    return outcome.future().andThen(ended -> awaited.remove(outcome));
  }

  /** One failure is no outage, since it may only mean that an old connection was closed. */
  private Future<Void> check() {
    return ping.get()
        .recover(first -> ping.get())
        .timeout(MAX_SILENCE)
        .andThen(
            answer -> {
              down = answer.failed();
              if (down) {
                awaited.forEach(outcome -> outcome.tryFail(outage));
              }
            });
  }
}
