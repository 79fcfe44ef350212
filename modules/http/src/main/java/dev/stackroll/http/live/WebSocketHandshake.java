package dev.stackroll.http.live;

import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;
import static java.util.Objects.requireNonNullElse;

import dev.stackroll.api.Refusal;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;

/** Turns a request into a WebSocket. */
public final class WebSocketHandshake {
  /** A caller who leaves at the wrong moment can leave the upgrade unfinished for ever. */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private WebSocketHandshake() {}

  /**
   * This is checked here because Vert.x would answer a malformed handshake by itself, and not with
   * a problem document.
   */
  public static boolean isIn(HttpServerRequest request) {
    return request.canUpgradeToWebSocket()
        && request.headers().contains("Sec-WebSocket-Key")
        && "13".equals(request.getHeader("Sec-WebSocket-Version"))
        && !request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
        && requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_LENGTH), "0").equals("0");
  }

  /** The request must have been paused since it arrived. */
  static Future<ServerWebSocket> complete(HttpServerRequest request) {
    if (!isIn(request)) {
      return Future.failedFuture(
          Refusal.invalidRequest(
              "This route is a WebSocket. Connect with a WebSocket client, through proxies that"
                  + " pass the Upgrade header on."));
    }
    String brokeOff = "The WebSocket handshake broke off. Connect again.";
    return Future.succeededFuture(request)
        .compose(HttpServerRequest::toWebSocket)
        .timeout(TIMEOUT)
        .recover(failure -> Future.failedFuture(new Problem(INVALID_REQUEST, brokeOff, failure)));
  }
}
