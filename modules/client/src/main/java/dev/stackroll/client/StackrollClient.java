package dev.stackroll.client;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls the Stackroll that is deployed in the same Vert.x. It is thread-safe and holds nothing to
 * close. A refusal fails its future with a {@link ReplyException}, which {@link FailureCode#of}
 * reads.
 */
public final class StackrollClient {
  /** This exceeds the server's default limit for a query, so that the caller hears the reason. */
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

  private final EventBus bus;
  private final Duration timeout;

  private StackrollClient(EventBus bus, Duration timeout) {
    this.bus = bus;
    this.timeout = timeout;
  }

  public static StackrollClient create(Vertx vertx) {
    return new StackrollClient(vertx.eventBus(), DEFAULT_TIMEOUT);
  }

  /** Gives a client that waits this long for each reply. */
  public StackrollClient withTimeout(Duration otherTimeout) {
    return new StackrollClient(bus, otherTimeout);
  }

  /** Lists the projects, oldest first. */
  public Future<List<ProjectInfo>> projects() {
    return ask(Addresses.LIST_PROJECTS, new JsonObject(), options(null))
        .map(reply -> JsonLists.of(reply, "rows", ProjectInfo::of));
  }

  public Future<ProjectInfo> createProject(String name, ZoneId timeZone) {
    return project(Addresses.CREATE_PROJECT, name, timeZone);
  }

  /** Gives the oldest project of this name, or else creates one in this zone. */
  public Future<ProjectInfo> ensureProject(String name, ZoneId timeZone) {
    return project(Addresses.ENSURE_PROJECT, name, timeZone);
  }

  /** Submits an error, a log or the like, in the format that the HTTP API takes. */
  public Future<SubmitReceipt> submit(String projectId, JsonObject event) {
    return submit(projectId, JsonArray.of(event), null);
  }

  /** A repeat under the same key is acknowledged and not counted. */
  public Future<SubmitReceipt> submit(
      String projectId, JsonArray events, @Nullable String idempotencyKey) {
    return post(Addresses.SUBMIT, projectId, events, idempotencyKey);
  }

  /** Submits an analytics event, in the format that the HTTP API takes. */
  public Future<SubmitReceipt> track(String projectId, JsonObject event) {
    return track(projectId, JsonArray.of(event), null);
  }

  /** A repeat under the same key is acknowledged and not counted. */
  public Future<SubmitReceipt> track(
      String projectId, JsonArray events, @Nullable String idempotencyKey) {
    return post(Addresses.TRACK, projectId, events, idempotencyKey);
  }

  /** Succeeds once everything accepted before shows in every read. */
  public Future<Void> flush() {
    return ask(Addresses.FLUSH, new JsonObject(), options(null)).mapEmpty();
  }

  public Future<RankedStacks> rankStacks(StackSearch search) {
    return ask(Addresses.RANK_STACKS, search.body(), options(search.projectId()))
        .map(RankedStacks::of);
  }

  /** The search's order and paging do not matter here. */
  public Future<StackTotals> stackStats(StackSearch search) {
    return ask(Addresses.STACK_STATS, search.body(), options(search.projectId()))
        .map(StackTotals::of);
  }

  public Future<AnalyticsReply> query(AnalyticsRequest request) {
    return ask(Addresses.QUERY, request.body(), options(request.projectId()))
        .map(AnalyticsReply::of);
  }

  /** Every listener runs until its consumer is unregistered or its verticle is undeployed. */
  public MessageConsumer<JsonObject> onStackCreated(Handler<StackTransition> listener) {
    return listen(Addresses.STACK_CREATED, StackTransition::of, listener);
  }

  public MessageConsumer<JsonObject> onStackRegressed(Handler<StackTransition> listener) {
    return listen(Addresses.STACK_REGRESSED, StackTransition::of, listener);
  }

  /** The listener is called when a stack has been counted, triaged or deleted. */
  public MessageConsumer<JsonObject> onStackChanged(Handler<StackChange> listener) {
    return listen(Addresses.STACK_CHANGED, StackChange::of, listener);
  }

  /** The listener is given the id of each project that has had events counted. */
  public MessageConsumer<JsonObject> onFlushed(Handler<String> listener) {
    return listen(Addresses.FLUSHED, notice -> notice.getString("project_id"), listener);
  }

  private Future<ProjectInfo> project(String address, String name, ZoneId timeZone) {
    // The id of this offset is Z, which is no zone's name.
    String zone = timeZone.equals(ZoneOffset.UTC) ? "UTC" : timeZone.getId();
    return ask(address, JsonObject.of("name", name, "time_zone", zone), options(null))
        .map(ProjectInfo::of);
  }

  private Future<SubmitReceipt> post(
      String address, String projectId, JsonArray events, @Nullable String idempotencyKey) {
    DeliveryOptions options = options(projectId);
    if (idempotencyKey != null) {
      options.addHeader(BusHeaders.IDEMPOTENCY_KEY, idempotencyKey);
    }
    return ask(address, events, options).map(SubmitReceipt::of);
  }

  private DeliveryOptions options(@Nullable String projectId) {
    var options = new DeliveryOptions().setLocalOnly(true).setSendTimeout(timeout.toMillis());
    return projectId == null ? options : options.addHeader(BusHeaders.PROJECT_ID, projectId);
  }

  private Future<JsonObject> ask(String address, Object body, DeliveryOptions options) {
    try {
      return bus.<JsonObject>request(address, body, options).map(Message::body);
    } catch (IllegalStateException notJson) {
      // The bus copies the body at once. Reporting an error must not throw another.
      return Future.failedFuture(notJson);
    }
  }

  private <T> MessageConsumer<JsonObject> listen(
      String address, Function<JsonObject, T> reader, Handler<T> listener) {
    return bus.localConsumer(address, message -> listener.handle(reader.apply(message.body())));
  }
}
