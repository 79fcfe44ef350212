package dev.stackroll.api.webhooks;

import com.google.common.collect.Lists;
import dev.stackroll.alerts.AlertEndpoints;
import dev.stackroll.alerts.delivery.Delivery;
import dev.stackroll.alerts.delivery.DeliveryLog;
import dev.stackroll.alerts.webhooks.Alert;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.alerts.webhooks.WebhookStore;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.HexId;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.json.PartialEdit;
import dev.stackroll.api.json.RequestBody;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.IdPaging;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.model.Problem;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Manages webhooks. Even reading them takes a manager, since a URL is often a secret. */
@Doc(tag = "alerts", pathId = Doc.PathId.NUMERIC, reply = "The webhook.")
public record WebhookOperations(
    Vertx vertx, WebhookStore webhooks, DeliveryLog deliveries, Projects projects, Clock clock) {
  private static final int MAX_DELIVERIES_PER_PAGE = 1_000;

  @Schema(name = "Webhook")
  public record WebhookReply(
      @NumericId long id,
      String name,
      String url,
      @Property(schema = "WebhookFormat") Webhook.Format format,
      boolean enabled,
      @Property("Further alerts in any 60 minutes are throttled.") int maxPerHour,
      Instant createdUtc,
      @Property(as = WebhookRequest.Trigger[].class) List<Alert.Event> events,
      @Property("Signs the messages. Only the reply that creates the webhook has it.")
          @Nullable String secret,
      @Property("Left out until its present URL has been tried.")
          @Nullable AttemptReply lastAttempt) {
    static WebhookReply of(Webhook webhook) {
      return of(webhook, null);
    }

    static WebhookReply of(Webhook webhook, @Nullable String secret) {
      Webhook.Definition definition = webhook.definition();
      Webhook.Attempt attempt = webhook.lastAttempt();
      return new WebhookReply(
          webhook.id(),
          definition.name(),
          definition.target().url().toString(),
          definition.format(),
          definition.enabled(),
          definition.maxPerHour(),
          webhook.created(),
          definition.events(),
          secret,
          attempt == null ? null : new AttemptReply(attempt.time(), attempt.error()));
    }
  }

  @Schema(name = "WebhookAttempt")
  public record AttemptReply(
      Instant timeUtc,
      @Property("Why it failed. Left out if the message was delivered.") @Nullable String error) {}

  @Schema(name = "Delivery")
  public record DeliveryReply(
      @NumericId long id,
      Alert.Event event,
      @HexId @Nullable String stackId,
      String title,
      Delivery.State state,
      @Property("Those begun, so also one that is under way.") int attempts,
      @Property("Of the last attempt, if the target answered.") @Nullable Integer responseStatus,
      @Property("Why the last attempt failed, or why it was throttled.") @Nullable String error,
      Instant createdUtc,
      @Property("While it is pending.") @Nullable Instant nextAttemptUtc) {
    static DeliveryReply of(Delivery delivery) {
      return new DeliveryReply(
          delivery.id(),
          delivery.alert().event(),
          delivery.alert().stackId(),
          delivery.alert().title(),
          delivery.state(),
          delivery.attempts(),
          delivery.responseStatus(),
          delivery.error(),
          delivery.created(),
          delivery.nextAttempt());
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/webhooks", needs = Need.MANAGE)
  @Doc(summary = "List webhooks (manage)", reply = "All of the project's, oldest first.")
  public Future<List<WebhookReply>> listWebhooks(Call call) {
    return webhooks.list(call.projectId()).map(all -> Lists.transform(all, WebhookReply::of));
  }

  @Route(at = "POST /api/v2/projects/{project}/webhooks", needs = Need.MANAGE, status = 201)
  @Doc(summary = "Add a webhook (manage)")
  public Future<WebhookReply> createWebhook(Call call, WebhookRequest request) {
    return withAllowedTarget(request.definition())
        .compose(
            allowed -> webhooks.create(call.projectId(), allowed, call.baseUrl(), clock.instant()))
        .map(created -> WebhookReply.of(created, created.secret()));
  }

  @Route(at = "PUT /api/v2/projects/{project}/webhooks/{id}", needs = Need.MANAGE)
  @Doc(summary = "Replace a webhook, keeping its secret (manage)")
  public Future<WebhookReply> replaceWebhook(Call call, RequestBody<WebhookRequest> body) {
    return change(call, stored -> body.read().definition());
  }

  @Route(at = "PATCH /api/v2/projects/{project}/webhooks/{id}", needs = Need.MANAGE)
  @Doc(summary = "Change the fields that are sent (manage)")
  public Future<WebhookReply> changeWebhook(Call call, PartialEdit<WebhookRequest> edit) {
    return change(call, stored -> edit.appliedTo(WebhookReply.of(stored)).read().definition());
  }

  @Route(at = "DELETE /api/v2/projects/{project}/webhooks/{id}", needs = Need.MANAGE)
  @Doc(summary = "Delete a webhook and its deliveries (manage)", reply = "It is gone.")
  public Future<Void> deleteWebhook(Call call) {
    return webhookInPath(call).compose(webhooks::delete);
  }

  @Route(at = "POST /api/v2/projects/{project}/webhooks/{id}/test", needs = Need.MANAGE)
  @Doc(
      summary = "Send a test message (manage)",
      reply = "The delivery after its one attempt, delivered or failed.")
  public Future<DeliveryReply> testWebhook(Call call) {
    return webhookInPath(call).compose(this::sendTest).map(DeliveryReply::of);
  }

  @Route(at = "GET /api/v2/projects/{project}/webhooks/{id}/deliveries", needs = Need.MANAGE)
  @Doc(summary = "List a webhook's deliveries (manage)", reply = "Newest first.")
  public Future<Page<DeliveryReply>> listDeliveries(Call call, IdPaging paging) {
    int limit = paging.limit().upTo(MAX_DELIVERIES_PER_PAGE);
    long belowId = paging.afterId("delivery", Long.MAX_VALUE);
    return webhookInPath(call)
        .compose(webhook -> deliveries.page(webhook, belowId, limit))
        .map(page -> page.map(DeliveryReply::of));
  }

  /** Checking a target looks up its host, which is too slow for the lock, so it is done before. */
  private Future<WebhookReply> change(Call call, Function<Webhook, Webhook.Definition> edit) {
    return webhookInPath(call)
        .compose(
            former ->
                withAllowedTarget(edit.apply(former))
                    .compose(allowed -> webhooks.change(former, edit, call.baseUrl())))
        .map(NotFound.ifEmpty("webhook", call.pathParameter("id")))
        .map(WebhookReply::of);
  }

  private Future<Webhook> webhookInPath(Call call) {
    long id = call.numericId("id", "webhook");
    return webhooks.find(call.projectId(), id).map(NotFound.ifEmpty("webhook", id));
  }

  private Future<Delivery> sendTest(Webhook webhook) {
    return projects
        .find(webhook.projectId())
        .map(NotFound.ifEmpty("webhook", webhook.id()))
        .compose(
            project ->
                AlertEndpoints.SEND_TEST.ask(
                    vertx, new AlertEndpoints.TestRequest(webhook, project.name())));
  }

  /**
   * This check only warns early, since every attempt to deliver checks again. It skips a disabled
   * webhook, so that one whose target is no longer allowed can still be switched off.
   */
  private Future<Webhook.Definition> withAllowedTarget(Webhook.Definition definition) {
    if (!definition.enabled()) {
      return Future.succeededFuture(definition);
    }
    return AlertEndpoints.CHECK_TARGET
        .ask(vertx, definition.target())
        .map(definition)
        .recover(failure -> Future.failedFuture(blameUrl(failure)));
  }

  private static Throwable blameUrl(Throwable failure) {
    return failure instanceof Problem problem && problem.code() == Problem.Code.UNPROCESSABLE
        ? Refusal.ofField("url", problem.getMessage())
        : failure;
  }
}
