package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.analytics.removal.Removal;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.Endpoint;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** Erases visitors, deletes projects, and sweeps on request. */
final class RemovalRoutes {
  private final Vertx vertx;

  RemovalRoutes(Vertx vertx) {
    this.vertx = vertx;
  }

  List<Route> routes() {
    return List.of(
        Route.post(Route.PROJECT_API + "/erase", Route.Need.MANAGE, this::erase),
        Route.delete(Route.PROJECT_API, Route.Need.ADMIN, this::deleteProject),
        Route.post(Route.API + "/admin/sweep", Route.Need.ADMIN, this::sweep));
  }

  private Future<Reply> erase(Call call) {
    return call.form("id")
        .map(RemovalRoutes::id)
        .compose(
            id ->
                Removal.ERASE
                    .ask(vertx, new Removal.Person(call.projectId(), id))
                    .map(events -> Reply.ok(outcome(id, events))));
  }

  private static ObjectNode outcome(String id, long events) {
    ObjectNode json = Json.object().put("events", events).put("matched", events > 0);
    return events > 0
        ? json
        : json.put("message", "Nobody matched, so nothing was erased. " + advice(id));
  }

  /** An erasure cannot be undone, so the server never guesses at another id. */
  private static String advice(String id) {
    if (!id.equals(id.strip())) {
      return "The id has white space around it, which counts as part of it. Try it without.";
    }
    return id.contains("@")
        ? "A user who also has an id is known by that id, and not by an e-mail address."
        : "The id must be exactly as it was sent, in the same letter case. Its events may also have expired, or have been erased already.";
  }

  /** With its white space, which is part of a user's identity. */
  private static String id(Form form) {
    if (form.optionalText("id").isEmpty()) {
      throw Refusal.ofField(
          "id", "The field id must hold the visitor's id or the user's identity, as it was sent.");
    }
    return Text.storable(form.json().get("id").asText());
  }

  private Future<Reply> deleteProject(Call call) {
    return Removal.DELETE_PROJECT
        .ask(vertx, call.projectId())
        .map(marked -> Reply.json(202, Json.object().put("id", Long.toString(call.projectId()))));
  }

  private Future<Reply> sweep(Call call) {
    return Removal.SWEEP.ask(vertx, Endpoint.Nothing.NOTHING).map(swept -> Reply.noContent());
  }
}
