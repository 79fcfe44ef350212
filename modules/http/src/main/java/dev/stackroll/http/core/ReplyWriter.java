package dev.stackroll.http.core;

import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.model.Problem;
import dev.stackroll.model.query.Page;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the result of an operation into a status, headers and bytes, and sends them. */
public final class ReplyWriter {
  /** Common clients give up on a header line past 64 KiB, which two long filters can reach. */
  private static final int MAX_LINK_HEADER_LENGTH = 60_000;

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

  /**
   * Sends an encoded reply. The future completes when nothing more will be read or written.
   *
   * @param refusal gives the reply to send instead, if there is no room for this one
   */
  public static Future<Void> send(
      Reply<?> reply,
      HttpServerRequest request,
      UnsentReplies unsent,
      Function<Throwable, Reply<?>> refusal) {
    int size = reply.body() instanceof Reply.Bytes bytes ? bytes.content().length() : 0;
    Future<Void> sent =
        reply.body() instanceof FileDownload file
            ? new DownloadWriter(reply, file, request, unsent).send()
            : unsent.countWhile(request.connection(), size, () -> sendWhole(reply, request));
    return sent.recover(
        failure ->
            Problem.Code.OVERLOADED.isCodeOf(failure)
                ? send(refusal.apply(failure), request, unsent, refusal)
                : Future.failedFuture(failure));
  }

  /** Sends an encoded reply that is no download, whatever else waits to be sent. */
  public static Future<Void> sendWhole(Reply<?> reply, HttpServerRequest request) {
    HttpServerResponse response = putHead(reply, request);
    return reply.body() instanceof Reply.Bytes bytes
        ? response.putHeader("Content-Type", bytes.contentType()).end(bytes.content())
        : response.end(Buffer.buffer());
  }

  static HttpServerResponse putHead(Reply<?> reply, HttpServerRequest request) {
    HttpServerResponse response = request.response().setStatusCode(reply.status());
    // Replies hold users' text and secrets, so no browser may take one for a page, or keep it.
    response.putHeader("X-Content-Type-Options", "nosniff");
    reply.headers().forEach(header -> response.headers().add(header.getKey(), header.getValue()));
    if (!response.headers().contains("Cache-Control")) {
      response.putHeader("Cache-Control", "no-store");
    }
    return response;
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
}
