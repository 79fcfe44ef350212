package dev.stackroll.http.files;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Supplier;

/** Serves the tracker. */
@Doc(tag = "tracking")
public final class TrackerRoutes {
  private static final Duration CACHE_LIFE = Duration.ofHours(1);

  private final Supplier<Reply<String>> script = Suppliers.memoize(TrackerRoutes::read);

  @Route(at = "GET /script.js", needs = Need.NOTHING)
  @Doc(summary = "The tracker", reply = "The script.", replyType = "text/javascript")
  public Future<Reply<String>> getTracker() {
    return Future.succeededFuture(script.get());
  }

  private static Reply<String> read() {
    try {
      byte[] script = Resources.toByteArray(Resources.getResource("dev/stackroll/web/script.js"));
      return Reply.<String>ofBytes("text/javascript; charset=utf-8", script)
          .withHeader("Cache-Control", "public, max-age=" + CACHE_LIFE.toSeconds())
          .withHeader("Access-Control-Allow-Origin", "*")
          .withHeader("Cross-Origin-Resource-Policy", "cross-origin");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
