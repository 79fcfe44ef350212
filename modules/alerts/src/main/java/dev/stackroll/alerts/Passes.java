package dev.stackroll.alerts;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a verticle's job one pass at a time. All who ask during a pass share the next one. */
final class Passes {
  private static final Logger LOG = LoggerFactory.getLogger(Passes.class);
  private static final Duration STOP_WAIT = Duration.ofSeconds(3);

  private final String name;
  private final Supplier<Future<?>> job;
  private Future<?> running = Future.succeededFuture();
  private boolean askedAgain;
  private boolean failing;
  private boolean stopped;

  Passes(String name, Supplier<Future<?>> job) {
    this.name = name;
    this.job = job;
  }

  void ask() {
    askedAgain = true;
    if (running.isComplete() && !stopped) {
      askedAgain = false;
      running = job.get();
      running.onComplete((done, failure) -> ended(failure));
    }
  }

  /** Lets a pass finish, so that a clean stop logs no failure. */
  Future<?> stop() {
    stopped = true;
    return running.timeout(STOP_WAIT.toMillis(), TimeUnit.MILLISECONDS).otherwiseEmpty();
  }

  /** Logs the start and the end of an outage, not each pass in it. */
  private void ended(@Nullable Throwable failure) {
    if (failure != null && !failing) {
      LOG.warn("{} failed, and will be retried: {}", name, failure.toString());
    } else if (failure == null && failing) {
      LOG.info("{} works again", name);
    }
    failing = failure != null;
    if (askedAgain) {
      ask();
    }
  }
}
