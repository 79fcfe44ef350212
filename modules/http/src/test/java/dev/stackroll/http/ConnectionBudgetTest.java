package dev.stackroll.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.api.access.AccessControl;
import dev.stackroll.http.auth.RequestAdmission;
import dev.stackroll.http.core.ConnectionBudget;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.core.Proxies;
import dev.stackroll.http.core.UnsentReplies;
import dev.stackroll.http.live.SocketBudget;
import dev.stackroll.http.openapi.AboutRoutes;
import dev.stackroll.model.ByteBudget;
import dev.stackroll.protocol.sentry.EnvelopeLimits;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A real listener with room for two idle connections and two busy ones. */
@ExtendWith(VertxExtension.class)
class ConnectionBudgetTest {

  private final Promise<Void> storeAnswers = Promise.promise();
  private final Semaphore waitingForStore = new Semaphore(0);
  private final List<Socket> sockets = new ArrayList<>();
  private int port;

  @BeforeEach
  void listen(Vertx vertx) {
    var settings =
        new HttpSettings(
            "127.0.0.1",
            0,
            null,
            1,
            EnvelopeLimits.PROTOCOL,
            1,
            Duration.ofMinutes(1),
            1,
            Proxies.DEFAULT,
            null);
    Supplier<Future<Void>> check =
        () -> {
          waitingForStore.release();
          return storeAnswers.future();
        };
    List<Object> routes =
        List.of(
            new StatusRoutes(vertx, List.of(), Map.of("PostgreSQL", check), () -> ""),
            new AboutRoutes(vertx, "0", List.of()));
    var limits =
        new SharedLimits(
            new ByteBudget(1), new UnsentReplies(), new ConnectionBudget(2), new SocketBudget());
    // The probes need no credential, so no store is asked for one.
    var admission = new RequestAdmission(new AccessControl("-", null, null, null), null);
    var router =
        new ApiRouter(vertx, settings, routes, admission, null, limits, new SimpleMeterRegistry());
    port = HttpVerticle.deploy(vertx, settings, limits, feed -> router, 1).await().port();
  }

  @AfterEach
  void close() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Test
  void theConnectionThatHasBeenIdleLongestMakesRoomForANewOne() throws IOException {
    Socket first = connect();
    Socket second = connect();
    assertThat(List.of(ask(first), ask(second), ask(first))).containsOnly(200);

    Socket third = connect();

    assertThat(second.getInputStream().read()).isEqualTo(-1);
    assertThat(List.of(ask(first), ask(third))).containsOnly(200);
  }

  @Test
  void busyConnectionsAreKeptAndARequestPastThemIsA429() throws IOException {
    List<Socket> busy = List.of(send(connect(), "/health/ready"), send(connect(), "/health/ready"));
    waitingForStore.acquireUninterruptibly(2);

    for (int i = 0; i < 4; i++) {
      assertThat(ask(connect())).isEqualTo(429);
    }
    assertThat(status(send(connect(), "/health/live"))).isEqualTo(200);
    storeAnswers.complete();

    assertThat(List.of(status(busy.get(0)), status(busy.get(1)))).containsOnly(200);
    assertThat(ask(connect())).isEqualTo(200);
  }

  private Socket connect() throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    sockets.add(socket);
    return socket;
  }

  private static int ask(Socket socket) throws IOException {
    return status(send(socket, "/api/v2/about"));
  }

  /** By HEAD, so that a reply ends with its headers. */
  private static Socket send(Socket socket, String path) throws IOException {
    socket
        .getOutputStream()
        .write(("HEAD " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static int status(Socket socket) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.readUnsignedByte());
    }
    return Integer.parseInt(head.substring(9, 12));
  }
}
