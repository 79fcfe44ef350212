package dev.stackroll.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Json;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.function.Consumer;

/**
 * A private address to publish notices on, which is declared once for all sides. A notice travels
 * as JSON text, so it must be a record of plain values. It reaches whoever subscribes at that
 * moment, on any node, and is not sent again.
 */
public record Topic<T>(String name, Class<T> type) {
  public void publish(Vertx vertx, T notice) {
    String json = new String(Json.bytes(notice), UTF_8);
    publishHere(vertx, name, json);
    RemoteRouter router = RemoteRouter.of(vertx);
    if (router != null) {
      router.publishToOthers(name, json);
    }
  }

  public void publishHere(Vertx vertx, T notice) {
    publishHere(vertx, name, new String(Json.bytes(notice), UTF_8));
  }

  public static void publishHere(Vertx vertx, String name, String json) {
    var options = new DeliveryOptions().setLocalOnly(true);
    vertx.eventBus().publish(Endpoint.PREFIX + name, json, options);
  }

  /** Listens until the consumer is unregistered, or the calling verticle is undeployed. */
  public MessageConsumer<String> subscribe(Vertx vertx, Consumer<T> listener) {
    return vertx
        .eventBus()
        .localConsumer(
            Endpoint.PREFIX + name, message -> listener.accept(Json.read(message.body(), type)));
  }
}
