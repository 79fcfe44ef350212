package dev.stackroll.server.wiring;

import com.google.common.base.Throwables;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops what was started, in reverse order. The remaining steps still run after one has failed. */
public final class Teardown implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Teardown.class);

  private final Deque<AutoCloseable> steps = new ArrayDeque<>();

  public synchronized <T extends AutoCloseable> T add(T started) {
    steps.push(started);
    return started;
  }

  public void addAsync(Supplier<Future<?>> stop) {
    add((AutoCloseable) () -> stop.get().await());
  }

  /** Throws the first failure once every step has run; later ones are logged. */
  @Override
  public synchronized void close() {
    Exception first = null;
    boolean interrupted = false;
    while (!steps.isEmpty()) {
      // The interruption that asked for this must not cut its steps short.
      interrupted |= Thread.interrupted();
      try {
        steps.pop().close();
      } catch (Exception failure) {
        if (first == null) {
          first = failure;
        } else {
          LOG.warn("Another part did not stop cleanly: {}", failure.toString());
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (first != null) {
      Throwables.throwIfUnchecked(first);
      throw new IllegalStateException("The server did not stop cleanly", first);
    }
  }
}
