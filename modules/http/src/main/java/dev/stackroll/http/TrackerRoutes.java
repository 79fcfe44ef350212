package dev.stackroll.http;

import com.google.common.io.Resources;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** Serves the tracker, which {@code modules/web} builds. */
final class TrackerRoutes {
  private static final Duration CACHE_LIFE = Duration.ofHours(1);

  List<Route> routes() {
    return List.of(
        Route.get("/script.js", Route.Need.NOTHING, call -> Future.succeededFuture(Script.REPLY)));
  }

  /** Read when it is first asked for. */
  private static final class Script {
    static final Reply REPLY =
        Reply.of(200, "text/javascript; charset=utf-8", read())
            .withHeader("Cache-Control", "public, max-age=" + CACHE_LIFE.toSeconds())
            .withHeader("Access-Control-Allow-Origin", "*")
            .withHeader("Cross-Origin-Resource-Policy", "cross-origin");

    private static byte[] read() {
      try {
        return Resources.toByteArray(Resources.getResource("dev/stackroll/web/script.js"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
