package dev.stackroll.http;

import static dev.stackroll.http.Route.API;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.http.Route.Need;
import dev.stackroll.ingest.DeadLetter;
import dev.stackroll.ingest.DeadLetters;
import dev.stackroll.model.Json;
import dev.stackroll.model.bus.Copier;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Page;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** What an operator can check and repair while the server runs. */
final class AdminRoutes {
  private final Vertx vertx;
  private final Backend backend;

  AdminRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
  }

  List<Route> routes() {
    return List.of(
        Route.get(API + "/admin/pipeline", Need.ADMIN, this::showPipeline),
        Route.get(API + "/admin/dead-letters", Need.ADMIN, this::listDeadLetters)
            .taking("limit", "after"),
        Route.post(API + "/admin/dead-letters/replay", Need.ADMIN, this::replayDeadLetters),
        Route.post(API + "/admin/stack-index/rebuild", Need.ADMIN, this::rebuildStackIndex));
  }

  private Future<Reply> showPipeline(Call call) {
    return backend
        .writePath()
        .health()
        .map(
            health ->
                Reply.ok(
                    Json.object()
                        .put("backlog_events", health.backlogEvents())
                        .put("backlog_bytes", health.backlogBytes())
                        .put("backlog_limit_bytes", health.backlogLimitBytes())
                        .put(
                            "backlog_age_seconds",
                            Math.max(0, health.backlogAge().toMillis()) / 1e3)
                        .put("retained_rows", health.retainedRows())
                        .put("dead_letters", health.deadLetters())
                        .put("events_accepted", health.eventsAccepted())
                        .put("flush_failures", health.flushFailures())));
  }

  private Future<Reply> listDeadLetters(Call call) {
    int limit = Reads.limit(call.parameters(), DeadLetters.MAX_LIMIT);
    long after = call.parameters().afterId("dead letter").orElse(0L);
    return deadLetters()
        .list(after, limit)
        .compose(letters -> letters.size() < limit ? lastPage(letters) : fullPage(letters))
        .map(page -> Links.page(call, page, AdminRoutes::view));
  }

  private static Future<Page<DeadLetter>> lastPage(List<DeadLetter> letters) {
    return Future.succeededFuture(new Page<>(letters, null, null, null));
  }

  private Future<Page<DeadLetter>> fullPage(List<DeadLetter> letters) {
    long lastId = letters.get(letters.size() - 1).id();
    return deadLetters()
        .list(lastId, 1)
        .map(more -> new Page<>(letters, null, more.isEmpty() ? null : "" + lastId, null));
  }

  private static ObjectNode view(DeadLetter letter) {
    // The event stays text, since it may be a dead letter because it cannot be read.
    return Json.object()
        .put("id", Long.toString(letter.id()))
        .put("event_id", letter.eventId())
        .put("project_id", Long.toString(letter.projectId()))
        .put("stack_id", letter.stackId())
        .put("created_utc", letter.arrival().toString())
        .put("failed_utc", letter.failedAt().toString())
        .put("reason", letter.reason())
        .put("event_json", letter.eventJson());
  }

  private Future<Reply> replayDeadLetters(Call call) {
    return call.form("ids")
        .compose(
            form ->
                form.has("ids") ? deadLetters().replay(form.ids("ids")) : deadLetters().replayAll())
        .compose(replayed -> Copier.SYNC.ask(vertx, Endpoint.Nothing.NOTHING).map(replayed))
        .map(
            replayed ->
                Reply.ok(
                    Json.object()
                        .put("indexed", replayed.indexed())
                        .put("failed", replayed.failed())));
  }

  private Future<Reply> rebuildStackIndex(Call call) {
    return Copier.REBUILD
        .ask(vertx, Endpoint.Nothing.NOTHING)
        .map(
            rebuilt ->
                Reply.ok(
                    Json.object().put("index", rebuilt.index()).put("stacks", rebuilt.stacks())));
  }

  private DeadLetters deadLetters() {
    return backend.writePath().deadLetters();
  }
}
