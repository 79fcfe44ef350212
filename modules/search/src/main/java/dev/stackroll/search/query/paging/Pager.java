package dev.stackroll.search.query.paging;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.LoadedRows;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out which page of a list is wanted, and makes the cursors that lead away from it. A page is
 * found by reading on from a position, never by skipping rows. For a {@code before} cursor, the
 * list is read backwards.
 */
public final class Pager {
  public enum TieOrder {
    ASCENDING_ID,
    SAME_AS_SORT
  }

  /** The statement that counts a list's rows must give its answer in this column. */
  public static final String TOTAL_COLUMN = "row_count";

  private static final int FINGERPRINT_DIGITS = 16;

  private final ListSort<?> sort;
  private final ListQuery query;
  private final boolean backwards;
  private final String fingerprint;
  private final @Nullable PageCursor cursor;
  private final Instant now;
  private final TimeRange range;

  /** The list's name keeps a cursor from being used on another list. */
  public Pager(String listName, ListQuery query, ListSort<?> sort) {
    if (query.before() != null && query.after() != null) {
      throw new Problem(
          Problem.Code.CONFLICTING_CURSORS,
          "The 'before' and 'after' cursors conflict. Pass only one of them.");
    }
    ReadSelection selection = query.selection();
    this.sort = sort;
    this.query = query;
    backwards = query.before() != null;
    fingerprint = fingerprint(listName, selection);
    String text = backwards ? query.before() : query.after();
    cursor = text == null ? null : decodeCursor(text);
    now = cursor == null ? selection.now() : cursor.now();
    range =
        cursor == null ? TimeParser.range(selection.time(), now, selection.zone()) : cursor.range();
  }

  public Instant now() {
    return now;
  }

  public TimeRange range() {
    return range;
  }

  /** One row more than the page holds shows whether the list goes on. */
  public int rowsToRead() {
    return query.limit() + 1;
  }

  public Keyset keyset(String sortColumn, String idColumn, TieOrder ties) {
    boolean descending = sort.descending() != backwards;
    boolean idDescending = ties == TieOrder.ASCENDING_ID ? backwards : descending;
    ListPosition after = cursor == null ? null : cursor.position();
    return new Keyset(sortColumn, descending, idColumn, idDescending, after);
  }

  /**
   * Makes the page from up to {@link #rowsToRead} positions, in the order that they were read.
   * Those whose rows the loader has no room for are left to the page that follows.
   */
  public <T> Future<Page<T>> loadPage(
      List<ListPosition> read, Function<List<String>, Future<LoadedRows<T>>> loader) {
    List<String> ids = idsWithinLimit(read);
    return ids.isEmpty()
        ? Future.succeededFuture(new Page<>(List.of(), null, null, null))
        : loader.apply(ids).map(loaded -> toPage(read, loaded));
  }

  public List<String> idsWithinLimit(List<ListPosition> read) {
    return read.stream().limit(query.limit()).map(ListPosition::id).toList();
  }

  private <T> Page<T> toPage(List<ListPosition> read, LoadedRows<T> loaded) {
    int size = loaded.idsCovered();
    List<ListPosition> kept = inListOrder(read.subList(0, size));
    boolean goesOn = read.size() > size;
    boolean hasPrevious = backwards ? goesOn : cursor != null;
    boolean hasNext = backwards || goesOn;
    return new Page<>(
        inListOrder(loaded.rows()),
        hasPrevious ? cursorAt(kept.get(0)) : null,
        hasNext ? cursorAt(kept.get(size - 1)) : null,
        null);
  }

  /** Adds the length of the whole list to the page, if the query asks for it. */
  public <T> Future<Page<T>> addTotal(
      Future<Page<T>> page, EsqlRunner esql, Supplier<EsqlStatement> countRows) {
    if (!query.extras().contains(ListQuery.Extra.TOTAL)) {
      return page;
    }
    Future<Long> total =
        esql.run(countRows.get().pipe("LIMIT 1")).map(rows -> rows.get(0).number(TOTAL_COLUMN));
    return page.compose(read -> total.map(read::withTotal));
  }

  private <T> List<T> inListOrder(List<T> asRead) {
    return List.copyOf(backwards ? Lists.reverse(asRead) : asRead);
  }

  private String cursorAt(ListPosition position) {
    return new PageCursor(sort.signedName(), position, range, now, fingerprint).encode();
  }

  private PageCursor decodeCursor(String text) {
    PageCursor given = PageCursor.decode(text, backwards ? "before" : "after");
    if (!given.sort().equals(sort.signedName())) {
      throw mismatch(
          "the sort %s, not '%s'".formatted(Text.quoted(given.sort()), sort.signedName()));
    }
    if (!given.fingerprint().equals(fingerprint)) {
      throw mismatch("another filter, time, time zone, project or route");
    }
    return given;
  }

  private static Problem mismatch(String origin) {
    return new Problem(
        Problem.Code.MISMATCHED_CURSOR,
        "The cursor does not match this query: it was made for %s. Start again from the first page."
            .formatted(origin));
  }

  private static String fingerprint(String listName, ReadSelection selection) {
    List<@Nullable Object> parts =
        Arrays.asList(
            listName,
            selection.scope().projectIds(),
            selection.stackId(),
            selection.filter().strip(),
            selection.time().strip(),
            selection.zone().getId());
    return Hashing.sha256()
        .hashBytes(Json.bytes(parts))
        .toString()
        .substring(0, FINGERPRINT_DIGITS);
  }
}
