package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.alerts.Alerts;
import dev.stackroll.alerts.Delivery;
import dev.stackroll.alerts.DeliveryLog;
import dev.stackroll.alerts.Keys;
import dev.stackroll.alerts.Webhook;
import dev.stackroll.alerts.Webhook.Definition;
import dev.stackroll.alerts.Webhooks;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Manages webhooks. Even reading takes a manager, since a URL is often a secret. */
final class WebhookRoutes {
  private static final String PATH = Route.PROJECT_API + "/webhooks";
  private static final int MAX_LIMIT = 1_000;

  private final Vertx vertx;
  private final Backend backend;
  private final Webhooks webhooks;
  private final DeliveryLog log;

  WebhookRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
    webhooks = new Webhooks(backend.database());
    log = new DeliveryLog(backend.database());
  }

  List<Route> routes() {
    return List.of(
        Route.get(PATH, Need.MANAGE, this::list),
        Route.post(PATH, Need.MANAGE, this::create),
        Route.put(PATH + "/:id", Need.MANAGE, this::replace),
        Route.patch(PATH + "/:id", Need.MANAGE, this::change),
        Route.delete(PATH + "/:id", Need.MANAGE, this::delete),
        Route.post(PATH + "/:id/test", Need.MANAGE, this::test),
        Route.get(PATH + "/:id/deliveries", Need.MANAGE, this::listDeliveries)
            .taking("limit", "after"));
  }

  private Future<Reply> list(Call call) {
    return webhooks.list(call.projectId()).map(all -> Reply.list(all, WebhookRoutes::view));
  }

  private Future<Reply> create(Call call) {
    return WebhookForm.read(call)
        .compose(this::checked)
        .compose(
            definition ->
                webhooks.create(
                    call.projectId(), definition, call.baseUrl(), backend.clock().instant()))
        .map(created -> Reply.json(201, view(created).put("secret", created.secret())));
  }

  private Future<Reply> replace(Call call) {
    return named(call)
        .compose(
            former ->
                WebhookForm.read(call)
                    .compose(this::checked)
                    .compose(definition -> webhooks.replace(former, definition, call.baseUrl())))
        .map(replaced -> Reply.ok(view(replaced.orElseThrow(() -> missing(call)))));
  }

  private Future<Reply> change(Call call) {
    return named(call)
        .compose(
            former ->
                Edit.read(call, WebhookForm.FIELDS).compose(edit -> change(call, former, edit)))
        .map(changed -> Reply.ok(view(changed.orElseThrow(() -> missing(call)))));
  }

  /** The check looks up a host, which is too slow to do under the lock. */
  private Future<Optional<Webhook>> change(Call call, Webhook former, Edit edit) {
    Function<Webhook, Definition> edited =
        stored -> WebhookForm.definition(edit.appliedTo(view(stored)));
    return checked(edited.apply(former))
        .compose(allowed -> webhooks.change(former, edited, call.baseUrl()));
  }

  private Future<Reply> delete(Call call) {
    return named(call).compose(webhooks::delete).map(Reply.noContent());
  }

  private Future<Reply> test(Call call) {
    return named(call)
        .compose(
            webhook ->
                backend
                    .projects()
                    .find(call.projectId())
                    .map(project -> project.orElseThrow(() -> missing(call)).name())
                    .compose(name -> Alerts.TEST.ask(vertx, new Alerts.Test(webhook, name))))
        .map(delivery -> Reply.ok(deliveryView(delivery)));
  }

  private Future<Reply> listDeliveries(Call call) {
    int limit = Reads.limit(call.parameters(), MAX_LIMIT);
    long belowId = call.parameters().afterId("delivery").orElse(Long.MAX_VALUE);
    return named(call)
        .compose(webhook -> log.page(webhook, belowId, limit))
        .map(page -> Links.page(call, page, WebhookRoutes::deliveryView));
  }

  private Future<Webhook> named(Call call) {
    return webhooks
        .find(call.projectId(), call.numericId("id", "webhook"))
        .map(found -> found.orElseThrow(() -> missing(call)));
  }

  /** A courtesy, since every attempt is guarded anyway. So any webhook can still be disabled. */
  private Future<Definition> checked(Definition definition) {
    if (!definition.enabled()) {
      return Future.succeededFuture(definition);
    }
    return Alerts.CHECK
        .ask(vertx, definition.target())
        .map(definition)
        .recover(
            failure ->
                Future.failedFuture(
                    failure instanceof Problem problem
                            && problem.code() == Problem.Code.UNPROCESSABLE
                        ? Refusal.ofField("url", problem.getMessage())
                        : failure));
  }

  private static Problem missing(Call call) {
    return Missing.of("webhook", call.pathParameter("id"));
  }

  private static ObjectNode view(Webhook webhook) {
    Definition definition = webhook.definition();
    ObjectNode json =
        Json.object()
            .put("id", Long.toString(webhook.id()))
            .put("name", definition.name())
            .put("url", definition.target().url().toString())
            .put("format", Keys.of(definition.format()))
            .put("enabled", definition.enabled())
            .put("max_per_hour", definition.maxPerHour())
            .put("created_utc", webhook.created().toString());
    definition.events().stream().map(Keys::of).forEach(json.putArray("events")::add);
    return json;
  }

  private static ObjectNode deliveryView(Delivery delivery) {
    return Json.object()
        .put("id", Long.toString(delivery.id()))
        .put("event", Keys.of(delivery.alert().event()))
        .put("stack_id", delivery.alert().stackId())
        .put("title", delivery.alert().title())
        .put("state", Keys.of(delivery.state()))
        .put("attempts", delivery.attempts())
        .put("response_status", delivery.responseStatus())
        .put("error", delivery.error())
        .put("created_utc", delivery.created().toString())
        .put("next_attempt_utc", Objects.toString(delivery.nextAttempt(), null))
        .removeNulls();
  }
}
