package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An answer that is ready to send.
 *
 * @param rest sends the body and whatever follows it, if the answer is too long to hold
 */
record Reply(
    int status, List<Map.Entry<String, String>> headers, Buffer body, @Nullable Streamed rest) {
  /** The connection has become a WebSocket, so nothing is left to send. */
  static final Reply UPGRADED = empty(101);

  /** Ends the response, or breaks it off. */
  interface Streamed {
    Future<Void> send(Buffer first, HttpServerResponse response);
  }

  Reply(int status, List<Map.Entry<String, String>> headers, Buffer body) {
    this(status, headers, body, null);
  }

  static Reply streamed(String contentType, Buffer first, Streamed rest) {
    return new Reply(200, List.of(Map.entry("Content-Type", contentType)), first, rest);
  }

  static Reply noContent() {
    return empty(204);
  }

  static Reply empty(int status) {
    return new Reply(status, List.of(), Buffer.buffer());
  }

  static Reply ok(JsonNode body) {
    return json(200, body);
  }

  static Reply json(int status, JsonNode body) {
    return of(status, "application/json", Json.bytes(body));
  }

  static <T> Reply list(List<T> rows, Function<T, JsonNode> view) {
    return ok(Json.array().addAll(rows.stream().map(view).toList()));
  }

  static Reply of(int status, String contentType, byte[] body) {
    return new Reply(status, List.of(Map.entry("Content-Type", contentType)), Buffer.buffer(body));
  }

  /** Any text as a header can carry it. */
  static String headerText(String text) {
    return CharMatcher.inRange(' ', '~').negate().replaceFrom(text, '?');
  }

  Reply withHeader(String name, String value) {
    return new Reply(
        status,
        Stream.concat(headers.stream(), Stream.of(Map.entry(name, value))).toList(),
        body,
        rest);
  }

  Future<Void> send(HttpServerResponse response) {
    // Replies hold users' text and secrets: no browser may take one for a page, or keep it.
    response.putHeader("X-Content-Type-Options", "nosniff");
    headers.forEach(header -> response.headers().add(header.getKey(), header.getValue()));
    if (!response.headers().contains("Cache-Control")) {
      response.putHeader("Cache-Control", "no-store");
    }
    response.setStatusCode(status);
    return rest == null ? response.end(body) : rest.send(body, response);
  }
}
