package dev.stackroll.http;

import com.google.common.collect.Maps;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Scope;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One caller's WebSocket. It lasts while they may read, and keep up. */
final class LiveSocket {
  /** A client has nothing to send but control frames, which hold no more than this. */
  static final int MAX_INBOUND_BYTES = 125;

  private static final Logger LOG = LoggerFactory.getLogger(LiveSocket.class);

  /** Within the minute after which proxies drop a silent connection. */
  private static final Duration PING_INTERVAL = Duration.ofSeconds(25);

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(3);

  /** How long a client has to answer a close frame. */
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  /** Beyond what the kernel holds. It is about four messages of the largest size. */
  private static final int MAX_QUEUED_BYTES = 128 * 1024;

  private static final short GOING_AWAY = 1001;
  private static final short UNSUPPORTED_DATA = 1003;
  private static final short TRY_AGAIN_LATER = 1013;
  private static final short FORBIDDEN = 4403;

  private static final Set<Problem.Code> REFUSALS =
      Set.of(Problem.Code.UNAUTHENTICATED, Problem.Code.FORBIDDEN, Problem.Code.NOT_FOUND);

  private final Vertx vertx;
  private final Handshake.Upgraded connection;
  private final ServerWebSocket socket;
  private final Supplier<Future<Scope>> authority;
  private final Promise<Void> closed = Promise.promise();

  private Scope scope;
  private Future<?> periodicCheck = Future.succeededFuture();
  private boolean greeted;
  private boolean closing;

  /** The authority gives the projects that the caller may read now, or fails as a request would. */
  LiveSocket(
      Vertx vertx, Handshake.Upgraded connection, Scope scope, Supplier<Future<Scope>> authority) {
    this.vertx = vertx;
    this.connection = connection;
    this.socket = connection.socket();
    this.scope = scope;
    this.authority = authority;
  }

  void start() {
    if (socket.isClosed()) {
      closed.complete();
      return;
    }
    socket
        .setWriteQueueMaxSize(MAX_QUEUED_BYTES)
        .frameHandler(this::hear)
        .exceptionHandler(this::broke)
        .closeHandler(gone -> closed.tryComplete());
    every(CHECK_INTERVAL, this::inspect);
    every(PING_INTERVAL, () -> send(List.of("{\"type\":\"ping\"}")));
  }

  Future<Void> closed() {
    return closed.future();
  }

  boolean watches(long projectId) {
    return scope.covers(projectId);
  }

  void greet() {
    greeted = true;
    send(List.of("{\"type\":\"ready\"}"));
  }

  /**
   * Sends those of the messages, by project, that the caller may read at this moment. It never
   * fails.
   */
  Future<?> deliver(Map<Long, String> messages) {
    Map<Long, String> watched = Maps.filterKeys(messages, this::watches);
    return watched.isEmpty()
        ? Future.succeededFuture()
        : check().onSuccess(checked -> send(watched.values()));
  }

  /** At shutdown, which waits for no answer. */
  void leave() {
    close(GOING_AWAY, "The server is stopping.");
    cut();
  }

  /** A change may have gone unannounced, so the client must read again. */
  void interrupt() {
    close(TRY_AGAIN_LATER, "A node of the cluster has gone. Connect again.");
  }

  private void inspect() {
    if (socket.isClosed()) {
      // The client said goodbye, and has not read the answer.
      cut();
    } else if (periodicCheck.isComplete()) {
      periodicCheck = check();
    }
  }

  private Future<?> check() {
    return authority
        .get()
        .onSuccess(current -> scope = current)
        .onFailure(this::refuse)
        .otherwiseEmpty();
  }

  private void refuse(Throwable failure) {
    if (failure instanceof Problem problem && REFUSALS.contains(problem.code())) {
      close(FORBIDDEN, "Your access has ended.");
    } else {
      LOG.debug("A socket's authority could not be checked", failure);
      close(TRY_AGAIN_LATER, "Your access cannot be checked. Connect again shortly.");
    }
  }

  /** The queue is judged before a round, since a round of many projects may alone overfill it. */
  private void send(Collection<String> messages) {
    if (greeted && keepsUp()) {
      messages.forEach(socket::writeFinalTextFrame);
    }
  }

  private void hear(WebSocketFrame frame) {
    // Each ping is answered, so a client that does not read could fill the queue with pongs.
    if (!frame.isClose() && keepsUp() && (frame.isText() || frame.isBinary())) {
      close(UNSUPPORTED_DATA, "This socket takes no messages.");
    }
  }

  /** A socket that does not is cut, since a close frame would wait behind the rest. */
  private boolean keepsUp() {
    if (closing || socket.isClosed()) {
      return false;
    }
    if (socket.writeQueueFull()) {
      cut();
    }
    return !closing;
  }

  private void broke(Throwable cause) {
    LOG.debug("A socket broke", cause);
    if (cause instanceof CorruptedWebSocketFrameException refused) {
      close((short) refused.closeStatus().code(), "This socket takes only control frames.");
    } else {
      cut();
    }
  }

  private void close(short code, String reason) {
    if (!closing && !closed().isComplete()) {
      closing = true;
      socket.close(code, reason);
      every(CLOSE_WAIT, this::cut);
    }
  }

  private void cut() {
    closing = true;
    Channels.cut(connection.channel());
  }

  private void every(Duration interval, Runnable action) {
    long timer = vertx.setPeriodic(interval.toMillis(), tick -> action.run());
    closed().onComplete(gone -> vertx.cancelTimer(timer));
  }
}
