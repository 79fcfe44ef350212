package dev.stackroll.bench.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Stands between the server and one store, to cut connections and to swallow chosen replies. */
final class FaultyProxy {
  private record Trap(String greeting, String request, CompletableFuture<Runnable> sprung) {}

  private final URI store;
  private final NetClient client;
  private final int port;
  private final Set<NetSocket> open = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
  private volatile boolean down;

  FaultyProxy(Vertx vertx, URI store) {
    this.store = store;
    this.client = vertx.createNetClient();
    this.port =
        vertx
            .createNetServer()
            .connectHandler(this::relay)
            .listen(0, store.getHost())
            .await()
            .actualPort();
  }

  /** Gives the URL that reaches the store through this proxy. */
  String url() {
    return "%s://%s@%s:%d%s"
        .formatted(store.getScheme(), store.getUserInfo(), store.getHost(), port, store.getPath());
  }

  /** Cuts every connection, and refuses new ones for a while. */
  void cutFor(long millis) throws InterruptedException {
    down = true;
    open.forEach(NetSocket::close);
    Thread.sleep(millis);
    down = false;
  }

  /**
   * Lets the store carry out the next matching request, and returns once it has answered. The
   * answer goes nowhere, and the connection stays silent until it is cut.
   *
   * @param greeting text that the connection's first bytes must hold
   * @param request text that the request must hold
   * @return what cuts that one connection
   */
  Runnable swallowReply(String greeting, String request) throws Exception {
    return swallowReply(greeting, request, () -> {});
  }

  /** Does the same for a request that is only sent once the cause has run. */
  Runnable swallowReply(String greeting, String request, ClientLoad.Task cause) throws Exception {
    var next = new Trap(greeting, request, new CompletableFuture<>());
    trap.set(next);
    cause.run();
    return BoundedWait.await("a reply to " + request.trim(), next.sprung());
  }

  private void relay(NetSocket toServer) {
    if (down) {
      toServer.close();
      return;
    }
    open.add(toServer.pause());
    toServer.exceptionHandler(reset -> toServer.close());
    client
        .connect(store.getPort(), store.getHost())
        .onSuccess(toStore -> new Link(toServer, toStore).start())
        .onFailure(
            unreachable -> {
              open.remove(toServer);
              toServer.close();
            });
  }

  private final class Link {
    private final NetSocket toServer;
    private final NetSocket toStore;
    private @Nullable String greeting;

    Link(NetSocket toServer, NetSocket toStore) {
      this.toServer = toServer;
      this.toStore = toStore;
    }

    void start() {
      toStore.handler(toServer::write).closeHandler(closed -> toServer.close());
      toStore.exceptionHandler(reset -> toStore.close());
      toServer.closeHandler(
          closed -> {
            open.remove(toServer);
            toStore.close();
          });
      toServer.handler(this::forward).resume();
    }

    private void forward(Buffer bytes) {
      if (greeting == null) {
        greeting = bytes.toString(ISO_8859_1);
      }
      Trap armed = trap.get();
      if (armed != null
          && greeting.contains(armed.greeting())
          && bytes.toString(ISO_8859_1).contains(armed.request())
          && trap.compareAndSet(armed, null)) {
        toStore.handler(reply -> armed.sprung().complete(toServer::close));
      }
      toStore.write(bytes);
    }
  }
}
