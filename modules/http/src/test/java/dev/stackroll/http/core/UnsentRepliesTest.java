package dev.stackroll.http.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.model.query.Page;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A real listener with room for one large reply, which is more than a socket's buffers take. */
@ExtendWith(VertxExtension.class)
class UnsentRepliesTest {
  private static final int LARGE_BYTES = 16 << 20;
  private static final String LARGE_ROW = "x".repeat(2 << 20);
  private static final String OK = "HTTP/1.1 200";

  private final Semaphore repliesEnded = new Semaphore(0);
  private final Semaphore secondPagesRead = new Semaphore(0);
  private final Queue<Future<String>> secondPages = new ConcurrentLinkedQueue<>();
  private int port;

  @Test
  void whileACallerTakesItsTimeOnlyOtherLargeRepliesAreRefused(Vertx vertx) throws IOException {
    listen(vertx, Duration.ofHours(1));
    try (Socket slow = ask("/large")) {
      assertThat(statusOf(slow)).isEqualTo(OK);

      assertThat(replyTo("/large")).startsWith("HTTP/1.1 429").contains("Retry-After: 5");
      assertThat(replyTo("/download?large")).startsWith("HTTP/1.1 429");
      assertThat(replyTo("/small")).startsWith(OK);
      assertThat(slow.getInputStream().readAllBytes().length).isGreaterThan(LARGE_BYTES);
    }
    repliesEnded.acquireUninterruptibly(4);
    assertThat(replyTo("/large").length()).isGreaterThan(LARGE_BYTES);
  }

  @Test
  void aCallerWhoLeavesGivesBackItsRoom(Vertx vertx) throws IOException {
    listen(vertx, Duration.ofHours(1));
    try (Socket leaving = ask("/large")) {
      assertThat(statusOf(leaving)).isEqualTo(OK);
    }
    repliesEnded.acquireUninterruptibly();

    assertThat(replyTo("/large").length()).isGreaterThan(LARGE_BYTES);
  }

  @Test
  void aCallerWhoHasRunOutOfTimeIsDroppedToMakeRoom(Vertx vertx) throws IOException {
    listen(vertx, Duration.ZERO);
    try (Socket stalled = ask("/large")) {
      assertThat(statusOf(stalled)).isEqualTo(OK);

      assertThat(replyTo("/large").length()).isGreaterThan(LARGE_BYTES);
      assertThat(stalled.getInputStream().readAllBytes().length).isLessThan(LARGE_BYTES);
    }
  }

  @Test
  void aDownloadThatHasBegunWaitsOutAnOverload(Vertx vertx) throws IOException {
    listen(vertx, Duration.ofHours(1));
    secondPages.add(Future.failedFuture(Refusal.overloaded("Busy")));
    secondPages.add(Future.succeededFuture("second"));

    assertThat(replyTo("/download?first")).containsSubsequence(OK, "\"first\"\n", "\"second\"\n");
  }

  @Test
  void aDownloadThatWaitsForTheServerHoldsNoRoomAndIsNotDropped(Vertx vertx) throws IOException {
    listen(vertx, Duration.ZERO);
    Promise<String> slowPage = Promise.promise();
    secondPages.add(slowPage.future());
    try (Socket download = ask("/download?first")) {
      secondPagesRead.acquireUninterruptibly();

      assertThat(replyTo("/large").length()).isGreaterThan(LARGE_BYTES);
      slowPage.complete("second");
      assertThat(restOf(download)).containsSubsequence(OK, "\"first\"\n", "\"second\"\n");
    }
  }

  @Test
  void aChunkThatFindsNoRoomIsSentOnceWhenThereIs(Vertx vertx) throws IOException {
    listen(vertx, Duration.ofHours(1));
    secondPages.add(Future.succeededFuture("dropped" + LARGE_ROW));
    secondPages.add(Future.succeededFuture("sent" + LARGE_ROW));
    try (Socket slow = ask("/large")) {
      assertThat(statusOf(slow)).isEqualTo(OK);
      try (Socket download = ask("/download?first")) {
        secondPagesRead.acquireUninterruptibly();
        assertThat(replyTo("/small")).startsWith(OK);
        assertThat(restOf(slow).length()).isGreaterThan(LARGE_BYTES);

        assertThat(restOf(download).replace(LARGE_ROW, ""))
            .containsOnlyOnce("\"first\"\n")
            .containsOnlyOnce("\"sent\"\n")
            .doesNotContain("dropped");
      }
    }
  }

  @Test
  void aDownloadThatFailsMidwayEndsInAnOpenQuote(Vertx vertx) throws IOException {
    listen(vertx, Duration.ofHours(1));
    secondPages.add(Future.failedFuture("The store is down"));

    assertThat(replyTo("/download?first")).containsSubsequence(OK, "\"This file is incomplete");
    repliesEnded.acquireUninterruptibly();
  }

  private void listen(Vertx vertx, Duration patience) {
    var unsent = new UnsentReplies(LARGE_BYTES, patience);
    var problems = new ProblemReplies(new SimpleMeterRegistry());
    port =
        vertx
            .createHttpServer()
            .requestHandler(
                request ->
                    answer(request)
                        .map(reply -> reply.withStatus(200))
                        .compose(
                            reply ->
                                ReplyWriter.send(
                                    reply, request, unsent, why -> problems.of(request, why, null)))
                        .onComplete(ended -> repliesEnded.release()))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  private Future<Reply<Void>> answer(HttpServerRequest request) {
    return switch (request.path()) {
      case "/download" ->
          FileDownload.start(
              "rows", FileDownload.Layout.JSON_LINES, cursor -> pageAfter(cursor, request.query()));
      case "/large" -> Future.succeededFuture(Reply.ofBytes("text/plain", new byte[LARGE_BYTES]));
      default -> Future.succeededFuture(Reply.ofJson("small"));
    };
  }

  private Future<Page<String>> pageAfter(@Nullable String cursor, String firstRow) {
    if (cursor == null) {
      String row = firstRow.equals("large") ? LARGE_ROW : firstRow;
      return Future.succeededFuture(new Page<>(List.of(row), null, "1", null));
    }
    secondPagesRead.release();
    return secondPages.remove().map(row -> new Page<>(List.of(row), null, null, null));
  }

  private Socket ask(String path) throws IOException {
    var socket = new Socket();
    socket.setReceiveBufferSize(64 << 10);
    socket.setSoTimeout(30_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private String replyTo(String path) throws IOException {
    try (Socket socket = ask(path)) {
      return restOf(socket);
    }
  }

  private static String restOf(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  private static String statusOf(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(OK.length()), UTF_8);
  }
}
