package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.http.Route.PROJECT_API;

import dev.stackroll.http.Route.Need;
import dev.stackroll.protocol.Format;
import io.vertx.core.Future;
import java.util.List;

/** Takes events in. */
final class IngestRoutes {

  private final Backend backend;
  private final Posts posts;

  IngestRoutes(Backend backend, int maxBodyBytes) {
    this.backend = backend;
    this.posts = new Posts(backend, maxBodyBytes);
  }

  List<Route> routes() {
    return List.of(
        Route.post(API + "/events", Need.SUBMIT, this::submit),
        Route.post(PROJECT_API + "/events", Need.SUBMIT, this::submit),
        Route.post(API + "/flush", Need.READ, this::flush));
  }

  private Future<Reply> submit(Call call) {
    return posts.submit(call, Format.EVENTS).map(Posts::accepted);
  }

  private Future<Reply> flush(Call call) {
    return backend.writePath().flush().map(Reply.noContent());
  }
}
