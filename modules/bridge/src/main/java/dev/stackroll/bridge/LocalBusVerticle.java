package dev.stackroll.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.api.json.ApiJson;
import dev.stackroll.client.BusHeaders;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the public addresses on the bus of the Vert.x that it is deployed in, which it trusts.
 * Nothing that it consumes or publishes reaches another node of that bus.
 */
public final class LocalBusVerticle extends VerticleBase {
  private final Context serverContext;
  private final BusOperations operations;
  private final MeterRegistry meters;
  private final PendingRequests pending = new PendingRequests();
  private Future<NoticeFeed> feed = Future.failedFuture("Not started");

  /** The context is one of the server's own Vert.x, and all work is done on it. */
  public LocalBusVerticle(Context serverContext, BusOperations operations, MeterRegistry meters) {
    this.serverContext = serverContext;
    this.operations = operations;
    this.meters = meters;
  }

  @Override
  public Future<?> start() {
    List<Future<?>> started = new ArrayList<>();
    EventBus bus = vertx.eventBus();
    BusOperation.BY_ADDRESS.forEach(
        (address, operation) ->
            started.add(bus.localConsumer(address, sent -> answer(operation, sent)).completion()));
    Vertx server = serverContext.owner();
    feed = onServer(() -> Future.succeededFuture(new NoticeFeed(server, meters, this::publish)));
    started.add(feed);
    return Future.all(started);
  }

  @Override
  public Future<?> stop() {
    feed.onSuccess(open -> serverContext.runOnContext(entered -> open.close()));
    return pending.finish();
  }

  private void answer(BusOperation operation, Message<Object> message) {
    pending
        .run(() -> onServer(() -> perform(operation, message)))
        .onSuccess(message::reply)
        .onFailure(
            cause -> {
              CodedFailure failure = CodedFailure.of(cause);
              message.fail(failure.code().number(), failure.message());
            });
  }

  private Future<JsonObject> perform(BusOperation operation, Message<Object> message) {
    for (String header : message.headers().names()) {
      // Vert.x's headers ignore case.
      if (BusRequest.isMisspelt(Text.lower(header))) {
        throw BusRequest.misspelt(header);
      }
    }
    String projectId = message.headers().get(BusHeaders.PROJECT_ID);
    String idempotencyKey = message.headers().get(BusHeaders.IDEMPOTENCY_KEY);
    String ticket = UUID.randomUUID().toString();
    return serverContext
        .executeBlocking(() -> bytesOf(message.body()), false)
        .map(body -> new BusRequest(operation, projectId, idempotencyKey, body, null, ticket))
        .compose(operations::performTrusted)
        .compose(
            reply ->
                serverContext.executeBlocking(() -> new JsonObject(Buffer.buffer(reply)), false));
  }

  private static byte[] bytesOf(@Nullable Object body) {
    if (body == null) {
      return new byte[0];
    }
    if (body instanceof String text) {
      return text.getBytes(UTF_8);
    }
    if (body instanceof Buffer buffer) {
      return buffer.getBytes();
    }
    if (body instanceof JsonObject || body instanceof JsonArray) {
      try {
        return io.vertx.core.json.Json.encodeToBuffer(body).getBytes();
      } catch (io.vertx.core.json.EncodeException e) {
        throw new Problem(
            Problem.Code.INVALID_BODY, "The body cannot be written as JSON: " + e.getMessage(), e);
      }
    }
    throw new Problem(
        Problem.Code.INVALID_BODY,
        "The body must be a JsonObject or a JsonArray, or JSON in a String or a Buffer.");
  }

  private Future<?> publish(List<PublicNotice> round) {
    return serverContext
        .executeBlocking(() -> round.stream().map(LocalBusVerticle::bodyOf).toList(), false)
        .onSuccess(bodies -> context.runOnContext(entered -> publishHere(round, bodies)));
  }

  private static JsonObject bodyOf(PublicNotice notice) {
    return new JsonObject(ApiJson.text(notice.body()));
  }

  private void publishHere(List<PublicNotice> round, List<JsonObject> bodies) {
    var here = new DeliveryOptions().setLocalOnly(true);
    for (int i = 0; i < round.size(); i++) {
      vertx.eventBus().publish(round.get(i).address(), bodies.get(i), here);
    }
  }

  /** Crosses to the server's Vert.x for the work, and back with its outcome. */
  private <T> Future<T> onServer(Supplier<Future<T>> work) {
    var outcome = new CompletableFuture<T>();
    serverContext.runOnContext(
        entered ->
            Future.succeededFuture()
                .compose(start -> work.get())
                .onComplete(outcome::complete, outcome::completeExceptionally));
    return Future.fromCompletionStage(outcome, context);
  }
}
