package dev.stackroll.http.core;

import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.FileDownload.Chunk;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one download. The next chunk is read only when the socket has taken the one before. */
final class DownloadWriter {
  private static final Logger LOG = LoggerFactory.getLogger(DownloadWriter.class);

  /**
   * This ends a file that broke off. A proxy can hide a dropped connection, but an open quote is
   * neither CSV nor JSON.
   */
  private static final String BROKEN_OFF =
      "\"This file is incomplete, because its download failed.\n";

  private static final Duration OVERLOAD_PAUSE = Duration.ofSeconds(1);

  private final Reply<?> reply;
  private final FileDownload file;
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final UnsentReplies unsent;
  private final Promise<Void> ended = Promise.promise();
  private @Nullable String cursor;
  private int lastChunkBytes;

  DownloadWriter(
      Reply<?> reply, FileDownload file, HttpServerRequest request, UnsentReplies unsent) {
    this.reply = reply;
    this.file = file;
    this.request = request;
    this.unsent = unsent;
    response = request.response();
  }

  /** Fails only if the first chunk cannot be sent. A later failure shows in the file itself. */
  Future<Void> send() {
    write(file.takeFirstChunk()).onComplete(written -> sendRest(), ended::fail);
    return ended.future();
  }

  private void sendRest() {
    String next = cursor;
    if (next == null) {
      ended.complete();
      return;
    }
    Future.succeededFuture()
        .compose(begun -> readChunk(next))
        .compose(this::write)
        .recover(this::pauseIfOverloaded)
        .onComplete(
            done -> Vertx.currentContext().runOnContext(turn -> sendRest()), this::breakOff);
  }

  /** A chunk that finds no room is dropped and read again, so none is read while that is likely. */
  private Future<Chunk> readChunk(String after) {
    unsent.makeRoomFor(lastChunkBytes);
    return file.readChunk(after);
  }

  private Future<Void> write(Chunk chunk) {
    lastChunkBytes = chunk.text().length();
    return unsent.countWhile(
        request.connection(),
        lastChunkBytes,
        () -> {
          if (!response.headWritten()) {
            ReplyWriter.putHead(reply, request)
                .putHeader("Content-Type", file.contentType())
                .setChunked(true);
          }
          cursor = chunk.next();
          return cursor == null ? response.end(chunk.text()) : response.write(chunk.text());
        });
  }

  /** It is too late for a 429, so a download tries again for as long as its caller waits. */
  private Future<Void> pauseIfOverloaded(Throwable failure) {
    return Problem.Code.OVERLOADED.isCodeOf(failure) && !response.closed()
        ? Vertx.currentContext().owner().timer(OVERLOAD_PAUSE)
        : Future.failedFuture(failure);
  }

  private void breakOff(Throwable failure) {
    if (!response.closed() && !response.ended()) {
      LOG.warn("A download broke off", failure);
      response.write(BROKEN_OFF).onComplete(written -> response.reset());
    }
    ended.complete();
  }
}
