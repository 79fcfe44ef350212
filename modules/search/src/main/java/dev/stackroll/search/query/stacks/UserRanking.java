package dev.stackroll.search.query.stacks;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;

import dev.stackroll.rollup.sketch.UserSketch;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListPosition;
import dev.stackroll.search.query.paging.WindowedJoin;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.query.stacks.StackFigureReader.Figures;
import io.vertx.core.Future;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds a page of the ranking by users from rollup rows. Users do not add up across rows, but a
 * stack has no more than the sum of its rows' users, and no fewer than its largest row. So
 * Elasticsearch orders the stacks by the bound that favours them, and their sketches are merged in
 * that order until the next stack could no longer reach the page.
 *
 * <p>If the rows' bounds are too loose, a count of raw events gives closer ones. The sketches still
 * decide then, since two pages that were ordered by different estimates could both miss a stack.
 */
final class UserRanking {
  /** The positions of a page's stacks, and all figures of at least those stacks. */
  record Ranked(List<ListPosition> positions, Map<String, Figures> figures) {}

  /** To merge the sketches of more stacks beyond the page costs more than to count raw events. */
  private static final int SPARE_CANDIDATES = 200;

  /** An estimate may pass a bound by its error, which is under a tenth of this share. */
  private static final int MARGIN_PERCENT = 5;

  /** Past so many users, collisions can make Elasticsearch's count differ from a sketch's. */
  private static final int MAX_USERS_COUNTED_ALIKE = 1_000;

  private static final String MOST = "most_users";
  private static final String FEWEST = "fewest_users";

  private final EsqlRunner esql;
  private final EventSelection events;
  private final Keyset start;
  private final int rows;
  private final Map<String, Figures> figures = new HashMap<>();

  /** The events must be tiled with rows that know their users, and have no mixed filter. */
  UserRanking(EsqlRunner esql, EventSelection events, Keyset start, int rows) {
    this.esql = esql;
    this.events = events;
    this.start = start;
    this.rows = rows;
  }

  /** Gives nothing if the bounds leave too many stacks in doubt. */
  Future<Optional<Ranked>> find(EventSelection raw) {
    return findWithin(events, this::boundsFromRows)
        .compose(
            found ->
                found.isPresent()
                    ? Future.succeededFuture(found)
                    : findWithin(raw, this::boundsFromRawEvents));
  }

  private Future<Optional<Ranked>> findWithin(
      EventSelection source, Function<EventSelection, EsqlStatement> bounds) {
    Keyset byBestCase = start.by(start.descending() ? MOST : FEWEST).fromTop();
    // A stack that lies before the start even in its worst case is no candidate.
    Keyset byWorstCase = start.by(start.descending() ? FEWEST : MOST);
    return new WindowedJoin(
            esql,
            rows + SPARE_CANDIDATES,
            (some, top) -> byWorstCase.skipToStart(bounds.apply(some)))
        .findFirstRows(source, byBestCase)
        .compose(candidates -> countMore(candidates, 0));
  }

  private EsqlStatement boundsFromRows(EventSelection some) {
    EsqlStatement bounds =
        some.fromCandidates()
            .pipe(
                "STATS summed = SUM(user_count), largest = MAX(user_count), raw = COUNT(user_hash)"
                    + " BY %s",
                STACK_ID)
            .pipe(
                "EVAL most = COALESCE(summed, 0) + raw,"
                    + " fewest = GREATEST(COALESCE(largest, 0), LEAST(raw, TO_LONG(1)))");
    return withMarginPast(UserSketch.MAX_EXACT, bounds);
  }

  private EsqlStatement boundsFromRawEvents(EventSelection some) {
    EsqlStatement bounds =
        some.fromCandidates()
            .pipe("STATS %s BY %s", StackFigure.USERS.ofEvents(), STACK_ID)
            .pipe("EVAL most = %1$s, fewest = %1$s", StackFigure.USERS.column());
    return withMarginPast(MAX_USERS_COUNTED_ALIKE, bounds);
  }

  private static EsqlStatement withMarginPast(int users, EsqlStatement bounds) {
    String margin = "%1$s * %2$d / 100 * TO_LONG(%1$s > %3$d)";
    return bounds
        .pipe("EVAL %s = most + %s", MOST, margin.formatted("most", MARGIN_PERCENT, users))
        .pipe("EVAL %s = fewest - %s", FEWEST, margin.formatted("fewest", MARGIN_PERCENT, users));
  }

  /**
   * Counts the candidates exactly, in rounds, until all that could reach the page are counted.
   *
   * @param candidates are in the order of their best cases
   * @param counted says how many of the first candidates have their exact figures
   */
  private Future<Optional<Ranked>> countMore(List<ListPosition> candidates, int counted) {
    List<ListPosition> page = pageSoFar();
    int contenders = contendersFor(page, candidates);
    // A stack that was not even fetched might then belong to the page.
    boolean mayLackContenders = contenders == rows + SPARE_CANDIDATES;
    boolean isFirstRound = counted == 0;
    if (mayLackContenders && !(isFirstRound && canFillPage(candidates))) {
      return Future.succeededFuture(Optional.empty());
    }
    if (contenders <= counted) {
      return Future.succeededFuture(Optional.of(new Ranked(page, figures)));
    }
    int upTo = isFirstRound ? Math.min(contenders, firstRound(candidates)) : contenders;
    List<String> ids =
        candidates.subList(counted, upTo).stream()
            .map(ListPosition::id)
            .filter(id -> !figures.containsKey(id))
            .toList();
    return new StackFigureReader(esql, events, EnumSet.allOf(StackFigure.class))
        .read(ids)
        .onSuccess(figures::putAll)
        .compose(read -> countMore(candidates, upTo));
  }

  /** Counts the candidates whose best case reaches the page. All do while it has room. */
  private int contendersFor(List<ListPosition> page, List<ListPosition> candidates) {
    if (page.size() < rows) {
      return candidates.size();
    }
    ListPosition last = page.get(rows - 1);
    return (int) candidates.stream().filter(each -> start.order().compare(each, last) <= 0).count();
  }

  private boolean canFillPage(List<ListPosition> candidates) {
    return firstRound(candidates) < candidates.size();
  }

  /**
   * The candidates whose bounds lie on both sides of the start may all belong to earlier pages.
   * Half a page more than is needed usually spares a second round.
   */
  private int firstRound(List<ListPosition> candidates) {
    long aroundStart = candidates.stream().filter(each -> !start.includes(each)).count();
    return (int) aroundStart + rows + Math.min(rows, SPARE_CANDIDATES) / 2;
  }

  private List<ListPosition> pageSoFar() {
    return figures.entrySet().stream()
        .map(stack -> new ListPosition(stack.getValue().get(StackFigure.USERS), stack.getKey()))
        .filter(start::includes)
        .sorted(start.order())
        .limit(rows)
        .toList();
  }
}
