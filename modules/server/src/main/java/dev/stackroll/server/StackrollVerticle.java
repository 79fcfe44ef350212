package dev.stackroll.server;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Problem;
import dev.stackroll.server.settings.EmbeddedSettingsReader;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.json.JsonObject;
import io.vertx.core.shareddata.LocalMap;
import java.time.Clock;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Embeds Stackroll in another Vert.x application, and serves the public addresses on its event bus.
 * The deployment's config has the keys of the settings file; {@code docs/reference/event-bus.md}
 * has an example.
 *
 * <p>The server runs in a Vert.x of its own. So its private addresses are not on the application's
 * bus at all, and its last flush still has its connections and verticles while the application's
 * Vert.x is closing everything in it.
 */
public final class StackrollVerticle extends VerticleBase {
  /** This marks a Vert.x that has a server, since two would take turns at answering one address. */
  private static final String DEPLOYED_MARK = "stackroll.internal.embedded";

  /** This only frees the starting thread if the application's event loop has stopped. */
  private static final Duration BUS_DEPLOYMENT_TIMEOUT = Duration.ofMinutes(1);

  private volatile @Nullable Stackroll server;

  /** Gives the port of the HTTP API, while one is bound. */
  public OptionalInt httpPort() {
    Stackroll running = server;
    return running == null || running.port() < 0
        ? OptionalInt.empty()
        : OptionalInt.of(running.port());
  }

  /** Gives the port of the TCP bridge, while one is bound. */
  public OptionalInt bridgePort() {
    Stackroll running = server;
    return running == null ? OptionalInt.empty() : running.bridgePort();
  }

  @Override
  public Future<?> start() {
    LocalMap<String, Boolean> marks = vertx.sharedData().getLocalMap(DEPLOYED_MARK);
    if (marks.putIfAbsent(DEPLOYED_MARK, true) != null) {
      throw Problem.misconfigured(
          "Stackroll is already deployed in this Vert.x. Deploy one instance, and scale it by its"
              + " settings.");
    }
    JsonObject config = config();
    return onOwnThread("stackroll-start", () -> launch(config)).onFailure(failure -> marks.clear());
  }

  /** Vert.x has by now undeployed the verticle that serves the bus, which is this one's child. */
  @Override
  public Future<?> stop() {
    Stackroll running = requireNonNull(server);
    server = null;
    return onOwnThread("stackroll-stop", running::close)
        .andThen(stopped -> vertx.sharedData().getLocalMap(DEPLOYED_MARK).clear());
  }

  private void launch(JsonObject config) throws Exception {
    var listening = new CompletableFuture<Void>();
    Stackroll started =
        Stackroll.start(EmbeddedSettingsReader.read(config), Clock.systemUTC(), listening);
    try {
      VerticleBase bus = started.localBus();
      Promise<String> deployed = Promise.promise();
      // Both steps fail if the host has closed its Vert.x meanwhile, and stop() is then never run.
      context.runOnContext(entered -> vertx.deployVerticle(bus).onComplete(deployed));
      deployed.future().await(BUS_DEPLOYMENT_TIMEOUT);
      listening.complete(null);
      server = started;
    } catch (Throwable failure) {
      try (started) {
        throw failure;
      }
    }
  }

  private interface BlockingStep {
    void run() throws Exception;
  }

  /** Vert.x's workers may not wait for a future, and are reported when they take over a minute. */
  private Future<Void> onOwnThread(String name, BlockingStep step) {
    var done = new CompletableFuture<Void>();
    Runnable task =
        () -> {
          try {
            step.run();
            done.complete(null);
          } catch (Throwable failure) {
            done.completeExceptionally(failure);
          }
        };
    var thread = new Thread(task, name);
    thread.setDaemon(false);
    thread.start();
    return Future.fromCompletionStage(done, context);
  }
}
