package dev.stackroll.http.live;

import static dev.stackroll.model.Problem.Code.FORBIDDEN;

import com.google.common.collect.Maps;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.http.core.NettyChannels;
import dev.stackroll.model.Problem;
import dev.stackroll.model.ProjectScope;
import io.netty.channel.Channel;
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
public final class LiveSocket {
  /** A client has nothing to send but control frames, which hold no more than this. */
  public static final int MAX_INBOUND_BYTES = 125;

  private static final Logger LOG = LoggerFactory.getLogger(LiveSocket.class);

  /** Proxies drop a connection that is silent for a minute. */
  private static final Duration PING_INTERVAL = Duration.ofSeconds(25);

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(3);

  /** A client has this long to answer a close frame. */
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  /** This comes on top of what the kernel holds. It is about four messages of the largest size. */
  private static final int MAX_QUEUED_BYTES = 128 * 1024;

  private static final short GOING_AWAY = 1001;
  private static final short UNSUPPORTED_DATA = 1003;
  private static final short TRY_AGAIN_LATER = 1013;
  private static final short FORBIDDEN = 4403;

  private static final Set<Problem.Code> REFUSALS =
      Set.of(Problem.Code.UNAUTHENTICATED, Problem.Code.FORBIDDEN, Problem.Code.NOT_FOUND);

  private final Vertx vertx;
  private final ServerWebSocket socket;
  private final Channel channel;
  private final Supplier<Future<ProjectScope>> readableProjects;
  private final Promise<Void> closed = Promise.promise();

  private ProjectScope scope;
  private Future<?> periodicCheck = Future.succeededFuture();
  private boolean greeted;
  private boolean closing;

  /** The supplier gives the projects that the caller may read now, or fails as a request would. */
  LiveSocket(
      Vertx vertx,
      ServerWebSocket socket,
      Channel channel,
      ProjectScope scope,
      Supplier<Future<ProjectScope>> readableProjects) {
    this.vertx = vertx;
    this.socket = socket;
    this.channel = channel;
    this.scope = scope;
    this.readableProjects = readableProjects;
  }

  void start() {
    if (socket.isClosed()) {
      closed.complete();
      return;
    }
    socket
        .setWriteQueueMaxSize(MAX_QUEUED_BYTES)
        .frameHandler(this::onFrame)
        .exceptionHandler(this::onError)
        .closeHandler(gone -> closed.tryComplete());
    every(CHECK_INTERVAL, this::checkPeriodically);
    every(PING_INTERVAL, () -> send(List.of(ApiJson.text(new LiveMessage.Ping("ping")))));
  }

  Future<Void> closed() {
    return closed.future();
  }

  boolean watches(long projectId) {
    return scope.covers(projectId);
  }

  void greet() {
    greeted = true;
    send(List.of(ApiJson.text(new LiveMessage.Ready("ready"))));
  }

  /** Sends the messages of the projects that the caller may read now. It never fails. */
  Future<?> deliver(Map<Long, String> messages) {
    Map<Long, String> watched = Maps.filterKeys(messages, this::watches);
    return watched.isEmpty()
        ? Future.succeededFuture()
        : checkAccess().onSuccess(checked -> send(watched.values()));
  }

  /** A shutdown does not wait for the client's answer. */
  void closeForShutdown() {
    close(GOING_AWAY, "The server is stopping.");
    closeAtOnce();
  }

  /** A change may have gone unannounced, so the client must read again. */
  void closeForMissedChanges() {
    close(TRY_AGAIN_LATER, "A node of the cluster has gone. Connect again.");
  }

  private void checkPeriodically() {
    if (socket.isClosed()) {
      // The client said goodbye, and has not read the answer.
      closeAtOnce();
    } else if (periodicCheck.isComplete()) {
      periodicCheck = checkAccess();
    }
  }

  private Future<?> checkAccess() {
    return readableProjects
        .get()
        .onSuccess(current -> scope = current)
        .onFailure(this::refuse)
        .otherwiseEmpty();
  }

  private void refuse(Throwable failure) {
    if (failure instanceof Problem problem && REFUSALS.contains(problem.code())) {
      close(FORBIDDEN, "Your access has ended.");
    } else {
      LOG.debug("A socket's access could not be checked", failure);
      close(TRY_AGAIN_LATER, "Your access cannot be checked. Connect again shortly.");
    }
  }

  /** The queue is judged before a round, since a round of many projects may alone overfill it. */
  private void send(Collection<String> messages) {
    if (greeted && ensureWritable()) {
      messages.forEach(socket::writeFinalTextFrame);
    }
  }

  private void onFrame(WebSocketFrame frame) {
    // Each ping is answered, so a client that does not read could fill the queue with pongs.
    if (!frame.isClose() && ensureWritable() && (frame.isText() || frame.isBinary())) {
      close(UNSUPPORTED_DATA, "This socket takes no messages.");
    }
  }

  /** A socket that lags is dropped, since a close frame would wait behind its queue. */
  private boolean ensureWritable() {
    if (closing || socket.isClosed()) {
      return false;
    }
    if (socket.writeQueueFull()) {
      closeAtOnce();
    }
    return !closing;
  }

  private void onError(Throwable cause) {
    LOG.debug("A socket broke", cause);
    if (cause instanceof CorruptedWebSocketFrameException refused) {
      close((short) refused.closeStatus().code(), "This socket takes only control frames.");
    } else {
      closeAtOnce();
    }
  }

  private void close(short code, String reason) {
    if (!closing && !closed().isComplete()) {
      closing = true;
      socket.close(code, reason);
      every(CLOSE_WAIT, this::closeAtOnce);
    }
  }

  private void closeAtOnce() {
    closing = true;
    NettyChannels.closeAtOnce(channel);
  }

  private void every(Duration interval, Runnable action) {
    long timer = vertx.setPeriodic(interval.toMillis(), tick -> action.run());
    closed().onComplete(gone -> vertx.cancelTimer(timer));
  }
}
