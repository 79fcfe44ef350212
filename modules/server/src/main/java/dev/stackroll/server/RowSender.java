package dev.stackroll.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.io.FileBackedOutputStream;
import com.google.common.primitives.Bytes;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.protocol.files.EventFile;
import dev.stackroll.protocol.files.RowKeys;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Posts the rows of files in batches, and keeps count. Rejections wait on disk, since there may be
 * millions.
 */
final class RowSender implements AutoCloseable {
  private static final int BATCH_ROWS = 1_000;
  private static final int BATCH_BYTES = 1 << 20;

  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  private record Pending(String place, byte[] line) {}

  private final Remote remote;
  private final String path;
  private final Progress progress;
  private final FileBackedOutputStream rejections = new FileBackedOutputStream(BATCH_BYTES);
  private final PrintStream rejectionLines = new PrintStream(rejections, false, UTF_8);
  private final List<Pending> batch = new ArrayList<>();
  private long batchBytes;
  private long accepted;
  private long repeats;
  private long rejected;

  RowSender(Remote remote, String path, Progress progress) {
    this.remote = remote;
    this.path = path;
    this.progress = progress;
  }

  void send(Path name, EventFile file) throws IOException {
    var keys = new RowKeys();
    file.read(
        row -> {
          String key = keys.next(row);
          String place = name + ":" + row.line();
          if (row.event() == null) {
            reject(place, row.fault());
            return;
          }
          byte[] line =
              Json.bytes(Json.object().put("key", key).set(row.kind().field, row.event()));
          batch.add(new Pending(place, line));
          batchBytes += line.length;
          if (batch.size() == BATCH_ROWS || batchBytes >= BATCH_BYTES) {
            sendBatch();
          }
        });
    sendBatch();
  }

  private void sendBatch() {
    if (!batch.isEmpty()) {
      post(batch);
    }
    batch.clear();
    batchBytes = 0;
  }

  /**
   * A post that is refused for its size or its content is halved, until the row at fault stands
   * alone.
   */
  private void post(List<Pending> rows) {
    JsonNode receipt;
    try {
      receipt =
          remote.json(
              remote
                  .request(path)
                  .POST(
                      HttpRequest.BodyPublishers.ofByteArray(
                          Bytes.concat(rows.stream().map(Pending::line).toArray(byte[][]::new)))));
    } catch (Problem refused) {
      if (refused.code() != Problem.Code.TOO_LARGE && refused.code() != Problem.Code.INVALID_BODY) {
        throw refused;
      }
      if (rows.size() == 1) {
        reject(rows.get(0).place(), refused.getMessage());
      } else {
        Lists.partition(rows, (rows.size() + 1) / 2).forEach(this::post);
      }
      return;
    }
    accepted += receipt.required("accepted").asLong();
    repeats += receipt.path("repeats").asLong();
    receipt
        .required("rejected")
        .forEach(
            each ->
                reject(
                    rows.get(each.required("index").asInt()).place(),
                    each.required("reason").asText()));
    progress.show(accepted + rejected);
  }

  private void reject(String place, String cause) {
    rejected++;
    rejectionLines.println(place + ": " + CharMatcher.javaIsoControl().replaceFrom(cause, ' '));
  }

  long rejected() {
    return rejected;
  }

  void report(PrintWriter out) throws IOException {
    rejectionLines.flush();
    rejections.asByteSource().asCharSource(UTF_8).copyTo(out);
    long fresh = accepted - repeats;
    out.printf(
        Locale.ROOT,
        "%d %s in, and %d %s rejected. %d %s of rows that were counted before.%n",
        fresh,
        fresh == 1 ? "row went" : "rows went",
        rejected,
        rejected == 1 ? "was" : "were",
        repeats,
        repeats == 1 ? "was a repeat" : "were repeats");
    out.flush();
  }

  @Override
  public void close() throws IOException {
    rejections.reset();
  }
}
