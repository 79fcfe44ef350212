package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.http.Route.PROJECT_API;

import dev.stackroll.analytics.amendments.Amendments;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.protocol.Format;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** Takes events in. */
final class IngestRoutes {

  private final Vertx vertx;
  private final Backend backend;
  private final Posts posts;

  IngestRoutes(Vertx vertx, Backend backend, int maxBodyBytes) {
    this.vertx = vertx;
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
    return posts
        .submit(call, Format.EVENTS)
        .map(Posts::accepted)
        .compose(reply -> ExceptionlessRoutes.withConfigVersion(backend, call, reply));
  }

  private Future<Reply> flush(Call call) {
    return flushAll(vertx, backend).map(Reply.noContent());
  }

  static Future<?> flushAll(Vertx vertx, Backend backend) {
    return backend
        .writePath()
        .flush()
        .compose(flushed -> Amendments.APPLY.ask(vertx, Endpoint.Nothing.NOTHING));
  }
}
