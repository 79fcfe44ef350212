package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.protocol.files.CsvTable;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that is sent as it is read, one page at a time. */
final class Download implements Reply.Streamed {
  private static final Logger LOG = LoggerFactory.getLogger(Download.class);

  /**
   * Ends a file that broke off. A proxy can hide a cut connection, but an open quote is neither CSV
   * nor JSON.
   */
  private static final String BROKEN_OFF =
      "\"This file is incomplete, because its download failed.\n";

  /** Reads the page after a cursor, or the first one for null. */
  interface Pages {
    Future<Page<JsonNode>> after(@Nullable String cursor);
  }

  /** How rows are spelt. */
  record Layout(
      String contentType, String extension, String header, Function<JsonNode, String> line) {
    static final Layout JSON_LINES =
        new Layout("application/x-ndjson", "jsonl", "", row -> row + "\n");

    static Layout csv(List<CsvTable.Column> columns) {
      var table = new CsvTable(columns);
      return new Layout("text/csv; charset=utf-8", "csv", table.header(), table::line);
    }
  }

  private final Layout layout;
  private final Pages pages;
  private final Promise<Void> ended = Promise.promise();
  private @Nullable String cursor;

  Download(Layout layout, Pages pages) {
    this.layout = layout;
    this.pages = pages;
  }

  /** Whether the call says {@code format=csv}, and not {@code json} or nothing. */
  static boolean wantsCsv(Call call) {
    String format = Text.lower(call.parameters().find("format").orElse("json").strip());
    if (!Set.of("csv", "json", "jsonl").contains(format)) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "The format %s is unknown. Use csv or json.".formatted(Text.quoted(format)));
    }
    return format.equals("csv");
  }

  /** A table whose cells are null, text or finite numbers. */
  static Future<Reply> table(String name, List<String> titles, List<? extends List<?>> rows) {
    List<CsvTable.Column> columns =
        IntStream.range(0, titles.size())
            .mapToObj(i -> new CsvTable.Column(titles.get(i), row -> row.path(i)))
            .toList();
    return csv(name, columns, Lists.transform(rows, Json.MAPPER::<JsonNode>valueToTree));
  }

  /** Rows that are all at hand. */
  static Future<Reply> csv(
      String name, List<CsvTable.Column> columns, List<? extends JsonNode> rows) {
    Pages slices =
        cursor -> {
          int start = cursor == null ? 0 : Integer.parseInt(cursor);
          int end = Math.min(start + ListQuery.MAX_LIMIT, rows.size());
          return Future.succeededFuture(
              new Page<>(
                  List.<JsonNode>copyOf(rows.subList(start, end)),
                  null,
                  end < rows.size() ? Integer.toString(end) : null,
                  null));
        };
    return new Download(Layout.csv(columns), slices).reply(name);
  }

  /** The first page is read before the status is chosen, so a bad query gets its usual answer. */
  Future<Reply> reply(String name) {
    String file = name.replaceAll("[^\\w-]", "_") + "." + layout.extension();
    return nextChunk(layout.header())
        .onFailure(ended::fail)
        .map(
            first ->
                Reply.streamed(layout.contentType(), first, this)
                    .withHeader("Content-Disposition", "attachment; filename=\"" + file + "\""));
  }

  /** Completes when nothing more will be read, for whatever reason. */
  Future<Void> ended() {
    return ended.future();
  }

  @Override
  public Future<Void> send(Buffer first, HttpServerResponse response) {
    Future.succeededFuture(first).onSuccess(chunk -> write(chunk, response.setChunked(true)));
    return ended();
  }

  /** The next page is read only when the socket has taken this one. */
  private void write(Buffer chunk, HttpServerResponse response) {
    if (cursor == null) {
      Future.succeededFuture(chunk).compose(response::end).onComplete(ended);
      return;
    }
    Future.succeededFuture(chunk)
        .compose(response::write)
        .compose(written -> nextChunk(""))
        .onSuccess(next -> Vertx.currentContext().runOnContext(turn -> write(next, response)))
        .onFailure(failure -> breakOff(response, failure));
  }

  private Future<Buffer> nextChunk(String start) {
    return Future.succeededFuture()
        .compose(begun -> pages.after(cursor))
        .map(
            page -> {
              cursor = page.next();
              Buffer chunk = Buffer.buffer(start);
              page.rows().forEach(row -> chunk.appendString(layout.line().apply(row)));
              return chunk;
            });
  }

  private void breakOff(HttpServerResponse response, Throwable failure) {
    if (!response.closed()) {
      LOG.warn("A download broke off", failure);
      response.write(BROKEN_OFF).onComplete(written -> response.reset());
    }
    ended.fail(failure);
  }
}
