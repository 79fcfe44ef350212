package dev.stackroll.model.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Json;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageConsumer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/**
 * A private address to publish on, declared once for all sides. A notice travels as JSON text, so
 * it is a record of plain values. It reaches those who subscribe at that moment, on any node, and
 * is not sent again.
 */
public record Topic<T>(String name, Class<T> type) {
  public void publish(Vertx vertx, T notice) {
    String json = new String(Json.bytes(notice), UTF_8);
    publishHere(vertx, name, json);
    Courier courier = Courier.of(vertx);
    if (courier != null) {
      courier.tellOthers(name, json);
    }
  }

  /** Leaves out the other nodes of a cluster. */
  public void publishHere(Vertx vertx, T notice) {
    publishHere(vertx, name, new String(Json.bytes(notice), UTF_8));
  }

  static void publishHere(Vertx vertx, String name, String json) {
    vertx
        .eventBus()
        .publish(Endpoint.PREFIX + name, json, new DeliveryOptions().setLocalOnly(true));
  }

  /** Listens until the consumer is unregistered, or the calling verticle is undeployed. */
  public MessageConsumer<String> subscribe(Vertx vertx, Consumer<T> listener) {
    return vertx
        .eventBus()
        .localConsumer(address(), message -> listener.accept(read(message.body())));
  }

  private String address() {
    return Endpoint.PREFIX + name;
  }

  private T read(String json) {
    try {
      return Json.MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
