package dev.stackroll.api.operation;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.protocol.files.CsvTable;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file that is read one page at a time, as fast as its receiver takes it. */
public final class FileDownload {
  /** Reads the page after a cursor, or the first page if the cursor is null. */
  public interface Pages {
    Future<? extends Page<?>> after(@Nullable String cursor);
  }

  /** Says how the file spells its rows, which are reply records or lists of cells. */
  public record Layout(
      String contentType, String extension, String header, Function<Object, String> line) {
    public static final Layout JSON_LINES =
        new Layout("application/x-ndjson", "jsonl", "", row -> ApiJson.text(row) + "\n");

    /** Takes the names of the rows' fields, joined by commas. Each field becomes a column. */
    public static Layout csvOfFields(String fields) {
      return csv(Splitter.on(',').splitToStream(fields).map(CsvTable.Column::of).toList());
    }

    private static Layout csv(List<CsvTable.Column> columns) {
      var table = new CsvTable(columns);
      Function<Object, String> line = row -> table.line(ApiJson.MAPPER.valueToTree(row));
      return new Layout("text/csv; charset=utf-8", "csv", table.header(), line);
    }
  }

  /** The text of one page, and the cursor of the next if there is one. */
  public record Chunk(Buffer text, @Nullable String next) {}

  private final Layout layout;
  private final Pages pages;
  private @Nullable Chunk first;

  private FileDownload(Layout layout, Pages pages, Chunk first) {
    this.layout = layout;
    this.pages = pages;
    this.first = first;
  }

  /** The first page is read before the status is chosen, so a bad query gets its usual answer. */
  public static <T> Future<Reply<T>> start(String name, Layout layout, Pages pages) {
    String file = name.replaceAll("[^\\w-]", "_") + "." + layout.extension();
    return Future.succeededFuture()
        .compose(begun -> pages.after(null))
        .map(page -> new FileDownload(layout, pages, spell(layout.header(), page, layout)))
        .map(download -> new Reply<T>(0, List.of(), download))
        .map(
            reply ->
                reply.withHeader("Content-Disposition", "attachment; filename=\"" + file + "\""));
  }

  /** Starts a CSV file whose rows are all at hand. Each cell is null, text or a finite number. */
  public static <T> Future<Reply<T>> ofTable(
      String name, List<String> titles, List<? extends List<?>> rows) {
    List<CsvTable.Column> columns =
        IntStream.range(0, titles.size())
            .mapToObj(i -> new CsvTable.Column(titles.get(i), row -> row.path(i)))
            .toList();
    return start(name, Layout.csv(columns), cursor -> Future.succeededFuture(slice(rows, cursor)));
  }

  private static Page<?> slice(List<?> rows, @Nullable String cursor) {
    int start = cursor == null ? 0 : Integer.parseInt(cursor);
    int end = Math.min(start + ListQuery.MAX_LIMIT, rows.size());
    String next = end < rows.size() ? Integer.toString(end) : null;
    return new Page<>(rows.subList(start, end), null, next, null);
  }

  public String contentType() {
    return layout.contentType();
  }

  /** Gives the chunk only once, so that it does not stay in memory for the whole download. */
  public Chunk takeFirstChunk() {
    Chunk taken = requireNonNull(first);
    first = null;
    return taken;
  }

  public Future<Chunk> readChunk(String cursor) {
    return pages.after(cursor).map(page -> spell("", page, layout));
  }

  private static Chunk spell(String header, Page<?> page, Layout layout) {
    Buffer text = Buffer.buffer(header);
    page.rows().forEach(row -> text.appendString(layout.line().apply(row)));
    return new Chunk(text, page.next());
  }
}
