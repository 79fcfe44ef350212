package dev.stackroll.http.core;

import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.model.Problem;
import dev.stackroll.model.query.Page;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the result of an operation into a status, headers and bytes, and sends them. */
public final class ReplyWriter {
  private static final Logger LOG = LoggerFactory.getLogger(ReplyWriter.class);

  /** Common clients give up on a header line past 64 KiB, which two long filters can reach. */
  private static final int MAX_LINK_HEADER_LENGTH = 60_000;

  /**
   * This ends a file that broke off. A proxy can hide a dropped connection, but an open quote is
   * neither CSV nor JSON.
   */
  private static final String BROKEN_OFF =
      "\"This file is incomplete, because its download failed.\n";

  private static final Duration OVERLOAD_PAUSE = Duration.ofSeconds(1);

  private ReplyWriter() {}

  /** Gives a reply that has its status, and whose body is bytes, a download or nothing. */
  public static Reply<?> encode(@Nullable Object result, Operation operation, HttpCall call) {
    Reply<?> reply = result instanceof Reply<?> given ? given : new Reply<>(0, List.of(), result);
    Object body = reply.body();
    if (body instanceof Page<?> page) {
      reply = withPageHeaders(reply, page, call);
      body = page.rows();
    }
    if (body != null && !(body instanceof Reply.Bytes) && !(body instanceof FileDownload)) {
      body = Reply.ofJson(body).body();
    }
    return new Reply<>(
        reply.status() == 0 ? operation.status() : reply.status(), reply.headers(), body);
  }

  /** Sends an encoded reply. The future completes when nothing more will be read or written. */
  public static Future<Void> send(Reply<?> reply, HttpServerRequest request) {
    return send(reply, request, () -> {});
  }

  static Future<Void> send(Reply<?> reply, HttpServerRequest request, Runnable beforeEachPage) {
    HttpServerResponse response = request.response().setStatusCode(reply.status());
    // Replies hold users' text and secrets, so no browser may take one for a page, or keep it.
    response.putHeader("X-Content-Type-Options", "nosniff");
    reply.headers().forEach(header -> response.headers().add(header.getKey(), header.getValue()));
    if (!response.headers().contains("Cache-Control")) {
      response.putHeader("Cache-Control", "no-store");
    }
    if (reply.body() instanceof FileDownload file) {
      Promise<Void> ended = Promise.promise();
      stream(
          file,
          response.putHeader("Content-Type", file.contentType()).setChunked(true),
          beforeEachPage,
          ended);
      return ended.future();
    }
    return reply.body() instanceof Reply.Bytes bytes
        ? response.putHeader("Content-Type", bytes.contentType()).end(bytes.content())
        : response.end(Buffer.buffer());
  }

  private static Reply<?> withPageHeaders(Reply<?> reply, Page<?> page, HttpCall call) {
    List<String> links = new ArrayList<>();
    if (page.previous() != null) {
      links.add(Reply.link("previous", call.urlWithCursor("before", page.previous())));
    }
    if (page.next() != null) {
      links.add(Reply.link("next", call.urlWithCursor("after", page.next())));
    }
    // The links share one line if they fit, since many clients read only the first line.
    String joined = String.join(", ", links);
    boolean fits = links.size() > 1 && joined.length() <= MAX_LINK_HEADER_LENGTH;
    for (String line : fits ? List.of(joined) : links) {
      reply = reply.withHeader("Link", line);
    }
    return page.total() == null
        ? reply
        : reply.withHeader("X-Result-Count", page.total().toString());
  }

  /** The next page is read only when the socket has taken this one. */
  private static void stream(
      FileDownload file,
      HttpServerResponse response,
      Runnable beforeEachPage,
      Promise<Void> ended) {
    beforeEachPage.run();
    Future<Buffer> chunk = Future.succeededFuture(file.chunk());
    if (!file.hasNextPage()) {
      chunk.compose(response::end).onComplete(ended);
      return;
    }
    chunk
        .compose(response::write)
        .compose(written -> readNextPage(file, response))
        .onSuccess(
            read ->
                Vertx.currentContext()
                    .runOnContext(turn -> stream(file, response, beforeEachPage, ended)))
        .onFailure(
            failure -> {
              if (!response.closed()) {
                LOG.warn("A download broke off", failure);
                response.write(BROKEN_OFF).onComplete(written -> response.reset());
              }
              ended.fail(failure);
            });
  }

  /**
   * It is too late for a 429, so a download waits out an overload for as long as its caller does.
   */
  private static Future<Void> readNextPage(FileDownload file, HttpServerResponse response) {
    return file.readNextPage()
        .<Void>mapEmpty()
        .recover(
            failure ->
                failure instanceof Problem problem
                        && problem.code() == Problem.Code.OVERLOADED
                        && !response.closed()
                    ? Vertx.currentContext()
                        .owner()
                        .timer(OVERLOAD_PAUSE)
                        .compose(paused -> readNextPage(file, response))
                    : Future.failedFuture(failure));
  }
}
