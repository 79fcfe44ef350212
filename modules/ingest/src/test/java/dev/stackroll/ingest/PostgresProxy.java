package dev.stackroll.ingest;

import dev.stackroll.postgres.PostgresSettings;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import io.vertx.pgclient.SslMode;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Stands between the write path and PostgreSQL, to cut connections at chosen moments. */
final class PostgresProxy {
  /** What becomes of the next COMMIT. */
  enum Commit {
    PASSES,
    IS_LOST,
    LOSES_ITS_REPLY,
    LOSES_ITS_REPLY_AND_ALL_GOES_DOWN
  }

  final AtomicReference<Commit> nextCommit = new AtomicReference<>(Commit.PASSES);
  final AtomicLong bytesSent = new AtomicLong();

  private final PostgresSettings target;
  private final NetClient client;
  private final Set<NetSocket> open = ConcurrentHashMap.newKeySet();
  private final int port;
  private volatile boolean down;

  PostgresProxy(Vertx vertx, PostgresSettings target) {
    this.target = target;
    this.client = vertx.createNetClient();
    this.port =
        vertx
            .createNetServer()
            .connectHandler(this::relay)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  /** Without TLS, since the proxy must be able to see a COMMIT. */
  PostgresSettings settings() {
    return new PostgresSettings(
        "127.0.0.1",
        port,
        target.database(),
        target.user(),
        target.password(),
        SslMode.DISABLE,
        null,
        target.schema(),
        null,
        null);
  }

  void goDown() {
    down = true;
    cutConnections();
  }

  void comeBack() {
    down = false;
  }

  void cutConnections() {
    open.forEach(NetSocket::close);
  }

  private void relay(NetSocket front) {
    if (down) {
      front.close();
      return;
    }
    open.add(front.pause());
    client
        .connect(target.port(), target.host())
        .onFailure(unreachable -> front.close())
        .onSuccess(
            back -> {
              back.handler(front::write).closeHandler(closed -> front.close());
              front.exceptionHandler(reset -> front.close());
              front.closeHandler(
                  closed -> {
                    open.remove(front);
                    back.close();
                  });
              front.handler(bytes -> forward(bytes, front, back)).resume();
            });
  }

  private void forward(Buffer bytes, NetSocket front, NetSocket back) {
    bytesSent.addAndGet(bytes.length());
    boolean isCommit = bytes.toString().contains("COMMIT\0");
    Commit fate = isCommit ? nextCommit.getAndSet(Commit.PASSES) : Commit.PASSES;
    switch (fate) {
      case PASSES -> back.write(bytes);
      case IS_LOST -> front.close();
      case LOSES_ITS_REPLY -> back.handler(reply -> front.close()).write(bytes);
      case LOSES_ITS_REPLY_AND_ALL_GOES_DOWN -> back.handler(reply -> goDown()).write(bytes);
    }
  }
}
