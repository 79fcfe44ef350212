package dev.stackroll.http.core;

import static dev.stackroll.model.Problem.Code.INVALID_BODY;
import static dev.stackroll.model.Problem.Code.TOO_LARGE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.ByteBudget;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The body of one request. It stays on the wire until a route asks for it, so nobody who is refused
 * takes up memory. It is used on the request's event loop only.
 */
public final class Upload {
  /** An unwanted body is discarded for this long, so that its sender can hear the refusal. */
  private static final Duration DISCARD_TIMEOUT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final HttpServerRequest request;
  private final ByteBudget budget;
  private final Duration timeout;
  private final long declaredBytes;
  private boolean onTheWire;
  private boolean awaitsContinue;
  private long heldBytes;
  private @Nullable Future<byte[]> body;

  public Upload(Vertx vertx, HttpServerRequest request, ByteBudget budget, Duration timeout) {
    this.vertx = vertx;
    this.request = request;
    this.budget = budget;
    this.timeout = timeout;
    String length = Strings.nullToEmpty(request.getHeader(HttpHeaders.CONTENT_LENGTH));
    declaredBytes = requireNonNullElse(Longs.tryParse(length), 0L);
    onTheWire = declaredBytes > 0 || request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
    awaitsContinue = request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
    if (onTheWire) {
      request.pause();
    }
  }

  /**
   * Gives the whole body as it was sent, however often it is asked for. It counts against the
   * budget until {@link #finish}.
   */
  public Future<byte[]> read(int maxBytes) {
    if (body == null) {
      body = receive(maxBytes);
    }
    return body;
  }

  private Future<byte[]> receive(int maxBytes) {
    if (!onTheWire) {
      return Future.succeededFuture(new byte[0]);
    }
    if (declaredBytes > maxBytes) {
      return Future.failedFuture(tooLarge(maxBytes));
    }
    Promise<byte[]> whole = Promise.promise();
    var received = new ByteArrayBuilder();
    long timer = vertx.setTimer(timeout.toMillis(), late -> whole.tryFail(tooSlow()));
    request
        .handler(chunk -> takeChunk(chunk, received, maxBytes, whole))
        .exceptionHandler(broken -> whole.tryFail(brokenOff(broken)))
        .endHandler(
            end -> {
              onTheWire = false;
              whole.tryComplete(received.toByteArray());
            });
    if (awaitsContinue) {
      awaitsContinue = false;
      request.response().writeContinue();
    }
    request.resume();
    return whole.future().andThen(settled -> vertx.cancelTimer(timer));
  }

  /** The budget is charged as bytes arrive, since declaring a length costs a sender nothing. */
  private void takeChunk(
      Buffer chunk, ByteArrayBuilder received, int maxBytes, Promise<byte[]> whole) {
    if (heldBytes + chunk.length() > maxBytes) {
      whole.tryFail(tooLarge(maxBytes));
    } else if (budget.tryTake(chunk.length())) {
      heldBytes += chunk.length();
      received.write(chunk.getBytes());
    } else {
      whole.tryFail(busy());
    }
  }

  /** A small body can unpack to a large file, which then counts against the budget in its place. */
  byte[] holdUnpacked(byte[] file) {
    long growth = Math.max(0, file.length - heldBytes);
    if (!budget.tryTake(growth)) {
      throw busy();
    }
    heldBytes += growth;
    return file;
  }

  /** Gives back the memory, and discards what is unread. Call it just before the reply is sent. */
  public void finish() {
    budget.giveBack(heldBytes);
    heldBytes = 0;
    if (!onTheWire || request.isEnded()) {
      return;
    }
    if (awaitsContinue) {
      // The client may now leave the body out, and its next request would be taken for it.
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    long timer = vertx.setTimer(DISCARD_TIMEOUT.toMillis(), late -> request.connection().close());
    request
        .handler(unwanted -> {})
        .exceptionHandler(broken -> {})
        .endHandler(end -> vertx.cancelTimer(timer))
        .resume();
  }

  private static Problem tooLarge(int maxBytes) {
    return new Problem(
        TOO_LARGE,
        "The body is larger than the limit of %d bytes. Send less at a time.".formatted(maxBytes));
  }

  private static Problem busy() {
    return Refusal.overloaded("The server is busy with other uploads. Send this again shortly.");
  }

  private Refusal tooSlow() {
    return new Refusal(
        408,
        "upload_timeout",
        "The body did not arrive within %d ms. Send less at a time.".formatted(timeout.toMillis()));
  }

  private static Problem brokenOff(Throwable cause) {
    return new Problem(INVALID_BODY, "The body broke off before its end. Send it again.", cause);
  }
}
