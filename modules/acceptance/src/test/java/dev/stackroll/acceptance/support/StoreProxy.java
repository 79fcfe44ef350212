package dev.stackroll.acceptance.support;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Stands between a server and one store, which it can make seem paused, stopped or slow. */
public final class StoreProxy {
  private final URI store;
  private final NetClient client;
  private final int port;
  private final Set<NetSocket> open = new HashSet<>();
  private final Map<NetSocket, String> firstRequests = new HashMap<>();
  private final List<Runnable> held = new ArrayList<>();
  private Predicate<String> holds = request -> false;
  private boolean stopped;

  public StoreProxy(Vertx vertx, URI store) {
    this.store = store;
    client = vertx.createNetClient();
    var server = vertx.createNetServer().connectHandler(this::relay);
    port = server.listen(0, "127.0.0.1").await().actualPort();
  }

  public String url() {
    return store.toString().replace(store.getHost() + ":" + store.getPort(), "127.0.0.1:" + port);
  }

  /** Connections stay open, and get no answer. */
  public void pause() {
    delay("");
  }

  /** Holds back each request that has this text, or whose connection began with it. */
  public synchronized void delay(String text) {
    holds = request -> request.contains(text);
  }

  public synchronized int heldRequests() {
    return held.size();
  }

  public synchronized void stop() {
    stopped = true;
    List.copyOf(open).forEach(NetSocket::close);
  }

  public synchronized void resume() {
    stopped = false;
    holds = request -> false;
    held.forEach(Runnable::run);
    held.clear();
  }

  private synchronized void relay(NetSocket front) {
    front.exceptionHandler(reset -> front.close());
    if (stopped) {
      front.close();
      return;
    }
    open.add(front.pause());
    client
        .connect(store.getPort(), store.getHost())
        .onFailure(unreachable -> front.close())
        .onSuccess(
            back -> {
              back.handler(front::write).closeHandler(closed -> front.close());
              front.closeHandler(closed -> back.close());
              front.handler(bytes -> forward(bytes, front, back)).resume();
            });
  }

  private synchronized void forward(Buffer bytes, NetSocket front, NetSocket back) {
    String request = bytes.toString();
    if (holds.test(request) || holds.test(firstRequests.computeIfAbsent(front, first -> request))) {
      front.pause();
      held.add(() -> back.write(bytes).onComplete(written -> front.resume()));
    } else {
      back.write(bytes);
    }
  }
}
