package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.model.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A client of a live socket. */
final class LiveSocketClient implements WebSocket.Listener, AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private static final int PATIENCE_SECONDS = 30;

  private final BlockingQueue<JsonNode> messages = new LinkedBlockingQueue<>();
  private final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
  private final StringBuilder partial = new StringBuilder();
  private volatile boolean reading = true;
  private WebSocket socket;

  /** Returns once the server has said that it is ready. */
  static LiveSocketClient of(ApiClient client, String path, String... headers) {
    LiveSocketClient watcher = connecting(client, path, headers);
    assertThat(watcher.next()).isEqualTo(Json.object().put("type", "ready"));
    return watcher;
  }

  static LiveSocketClient of(SignedInBrowser person, String path) {
    return of(
        person.client(),
        path,
        "Cookie",
        person.cookie(),
        "Origin",
        person.client().base().toString());
  }

  /** The status with which the handshake is refused. */
  static int refusal(ApiClient client, String path, String... headers) {
    Throwable failure = catchThrowable(() -> connecting(client, path, headers).close());
    assertThat(failure).hasCauseInstanceOf(WebSocketHandshakeException.class);
    var response = ((WebSocketHandshakeException) failure.getCause()).getResponse();
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    return response.statusCode();
  }

  static LiveSocketClient connecting(ApiClient client, String path, String... headers) {
    WebSocket.Builder builder = HTTP.newWebSocketBuilder();
    if (client.credential() != null) {
      builder.header("Authorization", "Bearer " + client.credential());
    }
    for (int i = 0; i < headers.length; i += 2) {
      builder.header(headers[i], headers[i + 1]);
    }
    var watcher = new LiveSocketClient();
    watcher.socket =
        builder
            .buildAsync(
                URI.create("ws://" + client.base().getAuthority() + "/api/v2/" + path), watcher)
            .join();
    return watcher;
  }

  JsonNode next() {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(PATIENCE_SECONDS))
        .until(() -> !messages.isEmpty());
    return messages.remove();
  }

  /** The messages up to and including the first that matches. */
  List<JsonNode> until(Predicate<JsonNode> last) {
    List<JsonNode> read = new ArrayList<>();
    do {
      read.add(next());
    } while (!last.test(Iterables.getLast(read)));
    return read;
  }

  List<JsonNode> unread() {
    return List.copyOf(messages);
  }

  int closeCode() {
    return closeCode.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }

  void send(String text) {
    socket.sendText(text, true).join();
  }

  /** From the next message on, as a frozen client would. */
  void stopReading() {
    reading = false;
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      JsonNode message = Json.read(partial.toString());
      partial.setLength(0);
      if (!message.path("type").asText().equals("ping")) {
        messages.add(message);
      }
    }
    if (reading) {
      from.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
    closeCode.complete(code);
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable failure) {
    closeCode.completeExceptionally(failure);
  }

  @Override
  public void close() {
    socket.abort();
  }
}
