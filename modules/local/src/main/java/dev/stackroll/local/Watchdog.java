package dev.stackroll.local;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A private server that is started again whenever it ends, until this is closed. */
public final class Watchdog implements LocalService {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

  /** A check is one read of the process table. */
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  /** A store that cannot start, as on a full disk, must not overload the machine with attempts. */
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(15);

  private final Supplier<LocalService> starter;
  private final URI url;
  private final Thread watching = new Thread(this::watch, "watchdog");
  private final CompletableFuture<Void> watchEnded = new CompletableFuture<>();
  private volatile LocalService service;
  private volatile boolean closed;

  private Watchdog(Supplier<LocalService> starter) {
    this.starter = starter;
    this.service = starter.get();
    this.url = service.url();
  }

  /** Calls the starter now, passing on its failure, and again whenever its server has ended. */
  public static LocalService keepRunning(Supplier<LocalService> starter) {
    var watchdog = new Watchdog(starter);
    watchdog.watching.setDaemon(true);
    watchdog.watching.start();
    return watchdog;
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public ProcessHandle process() {
    return service.process();
  }

  @Override
  public void close() {
    closed = true;
    watching.interrupt();
    watchEnded.join();
    service.close();
  }

  private void watch() {
    try {
      while (!closed) {
        Thread.sleep(CHECK_INTERVAL.toMillis());
        if (ProcessTable.hasEnded(service.process()) && !restart()) {
          Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
        }
      }
    } catch (InterruptedException closing) {
      // A start that is interrupted kills its own processes, so nothing is left to do.
    } finally {
      watchEnded.complete(null);
    }
  }

  private boolean restart() {
    LOG.warn("{} has ended, and is being started again", service);
    try {
      service = starter.get();
    } catch (RuntimeException failure) {
      if (!closed) {
        LOG.error("{} is still down: {}", service, failure.getMessage());
      }
      return false;
    }
    if (service.url().equals(url)) {
      LOG.info("{} is running again", service);
    } else {
      LOG.error("Another program took its port, so it is now {}. Restart Stackroll.", service);
    }
    return true;
  }
}
