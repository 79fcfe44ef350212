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

  /** The store's URL, by way of this proxy. */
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

  /** The same, for a request that only the cause brings about. */
  Runnable swallowReply(String greeting, String request, ClientLoad.Task cause) throws Exception {
    var next = new Trap(greeting, request, new CompletableFuture<>());
    trap.set(next);
    cause.run();
    return BoundedWait.await("a reply to " + request.trim(), next.sprung());
  }

  private void relay(NetSocket front) {
    if (down) {
      front.close();
      return;
    }
    open.add(front.pause());
    front.exceptionHandler(reset -> front.close());
    client
        .connect(store.getPort(), store.getHost())
        .onSuccess(back -> new Link(front, back).start())
        .onFailure(
            unreachable -> {
              open.remove(front);
              front.close();
            });
  }

  private final class Link {
    private final NetSocket front;
    private final NetSocket back;
    private @Nullable String greeting;

    Link(NetSocket front, NetSocket back) {
      this.front = front;
      this.back = back;
    }

    void start() {
      back.handler(front::write).closeHandler(closed -> front.close());
      back.exceptionHandler(reset -> back.close());
      front.closeHandler(
          closed -> {
            open.remove(front);
            back.close();
          });
      front.handler(this::forward).resume();
    }

    private void forward(Buffer bytes) {
      if (greeting == null) {
        greeting = bytes.toString(ISO_8859_1);
      }
      Trap set = trap.get();
      if (set != null
          && greeting.contains(set.greeting())
          && bytes.toString(ISO_8859_1).contains(set.request())
          && trap.compareAndSet(set, null)) {
        back.handler(reply -> set.sprung().complete(front::close));
      }
      back.write(bytes);
    }
  }
}
