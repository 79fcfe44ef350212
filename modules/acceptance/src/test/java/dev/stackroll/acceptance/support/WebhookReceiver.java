package dev.stackroll.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.awaitility.Awaitility;

/** A webhook's target on loopback, made of the JDK alone. */
public final class WebhookReceiver implements AutoCloseable {
  public static final int NO_ANSWER = 0;

  public record Received(Headers headers, String body) {
    public String id() {
      return headers.getFirst("webhook-id");
    }

    public long timestamp() {
      return Long.parseLong(headers.getFirst("webhook-timestamp"));
    }

    public JsonNode json() {
      return Json.read(body);
    }

    public String title() {
      return json().at("/data/stack/title").asText();
    }

    public long heldBack() {
      return json().requiredAt("/data/held_back").asLong();
    }

    public boolean isSignedWith(String secret) throws GeneralSecurityException {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(
          new SecretKeySpec(
              Base64.getDecoder().decode(secret.replace("whsec_", "")), "HmacSHA256"));
      byte[] expected = mac.doFinal((id() + "." + timestamp() + "." + body).getBytes(UTF_8));
      return headers
          .getFirst("webhook-signature")
          .equals("v1," + Base64.getEncoder().encodeToString(expected));
    }
  }

  public final List<Received> received = new CopyOnWriteArrayList<>();
  public volatile int status = 204;
  public volatile String retryAfter;

  private final HttpServer server;

  public WebhookReceiver(String address) {
    try {
      server = HttpServer.create(new InetSocketAddress(address, 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::receive);
    server.start();
  }

  public String url() {
    return "http://%s:%d/hook"
        .formatted(server.getAddress().getHostString(), server.getAddress().getPort());
  }

  /** Waits for that many, and gives the last of them. */
  public Received await(int count) {
    Awaitility.await().until(() -> received.size() >= count);
    return received.get(count - 1);
  }

  private void receive(HttpExchange exchange) throws IOException {
    int answer = status;
    if (retryAfter != null) {
      exchange.getResponseHeaders().add("Retry-After", retryAfter);
    }
    received.add(
        new Received(
            exchange.getRequestHeaders(),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
    if (answer != NO_ANSWER) {
      exchange.sendResponseHeaders(answer, -1);
      exchange.close();
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
