package dev.stackroll.analytics.journeys;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.raw.PackedLine;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fills a {@link SessionTable}. Only the visitors who met a stack need their events put in order.
 * Of the others, it is enough to list the session of each view by page, which is a single number.
 */
final class SessionTableReader implements JourneyReader.Listener {
  /** So many views take 5 MB as text. */
  private static final int EVENTS_PER_PORTION = 250_000;

  /** This includes the room that a set keeps for growing. */
  private static final int SESSION_ID_BYTES = 22;

  /**
   * A session's id is a lane and a position, with unused bits between them. Elasticsearch lists
   * equal numbers only once, so each view fills those bits with the end of its own position.
   */
  private static final long LOWEST_UNUSED_BIT = 1L << 36;

  private static final long VIEW_MARKS = 1L << 20;
  private static final long SESSION_MASK = ~((VIEW_MARKS - 1) * LOWEST_UNUSED_BIT);

  private static final Column PAGE = HitColumns.dimension(Dimensions.PAGE);
  private static final Condition STACKED = RawScan.documentsOf(RollupDefinition.ANY_STACKED);

  /** The sessions of one page's views. They are not whole if two views got the same number. */
  @SuppressWarnings("ArrayRecordComponent") // Views are never compared.
  private record PageViews(String page, long[] sessions, boolean areWhole) {}

  private final JourneyEvents events;
  private final SessionTable table;
  private final QueryBudget budget;
  private final LongHashSet followedSessions = new LongHashSet();

  SessionTableReader(JourneyEvents events, SessionTable table) {
    this.events = events;
    this.table = table;
    budget = events.context().budget();
  }

  Future<Void> read() {
    Condition encounters = Condition.all(events.all(), STACKED);
    Future<Boolean> areFew =
        IntStream.range(0, events.choices().size()).allMatch(events::areFoundExactly)
            ? events.areFewEnoughToFollow(encounters, events.matching(SessionTable.PAGEVIEW))
            : Future.succeededFuture(false);
    return areFew.compose(
        few ->
            few
                ? listOthers(new JourneyReader(events, table, this).readVisitorsWith(encounters))
                : new JourneyReader(events, table).readAll());
  }

  @Override
  public void onEvent(JourneyEvent event) {
    if (followedSessions.add(event.session())) {
      budget.holdBytes(SESSION_ID_BYTES);
    }
  }

  @Override
  public void onEndOfVisitor() {}

  /** Elasticsearch lists the first portions while the visitors are being followed. */
  private Future<Void> listOthers(Future<Void> following) {
    JourneyEvents tracked = events.onlyTracked();
    Future<Void> listing =
        tracked
            .inPortionsOf(EVENTS_PER_PORTION)
            .forEachPortion(
                tracked.common(),
                List.of(HitColumns.VISITOR),
                (portion, visitors, earlier) -> {
                  Future<?> turn = Future.all(following, earlier);
                  // One visitor's portion can be of any size.
                  return visitors.first() == visitors.last()
                      ? turn.compose(ready -> readInOrder(tracked.where(portion)))
                      : list(tracked.where(portion), turn);
                });
    return Future.all(following, listing)
        .map(
            both -> {
              budget.holdBytes((long) -followedSessions.size() * SESSION_ID_BYTES);
              followedSessions.release();
              return null;
            });
  }

  private Future<Void> list(JourneyEvents portion, Future<?> turn) {
    Condition isView =
        Condition.all(portion.choices().get(SessionTable.PAGEVIEW), Condition.exists(PAGE));
    Condition isGoal = portion.choices().get(SessionTable.GOAL);
    Future<List<PageViews>> views =
        portion
            .run(Condition.all(portion.common(), isView), SessionTableReader::writeViews)
            .compose(budget.onWorker(rows -> viewsIn(rows.get(0))));
    Future<List<EsqlRow>> rest =
        portion.run(
            Condition.all(portion.all(), Condition.any(Condition.not(isView), isGoal)),
            statement ->
                statement
                    .pipe("EVAL converted = %s", statement.expression(isGoal))
                    .pipe("STATS sessions = VALUES(%s) BY converted", HitColumns.SESSION.name())
                    .pipe("SORT converted")
                    .pipe("LIMIT 2"));
    return Future.all(views, rest, turn)
        .compose(
            all ->
                views.result().stream().allMatch(PageViews::areWhole)
                    ? budget.consume(List.of(rest.result()), rows -> add(views.result(), rows))
                    : readInOrder(portion));
  }

  private static EsqlStatement writeViews(EsqlStatement statement) {
    String position = HitColumns.POSITION.name();
    statement
        .pipe(
            "EVAL marked = %s + %s %% %d * %d",
            HitColumns.SESSION.name(), position, VIEW_MARKS, LOWEST_UNUSED_BIT)
        .pipe(
            "STATS listed = VALUES(marked), views = COUNT(*), furthest = MAX(%s) BY %s",
            position, PAGE.name());
    PackedLine.writeWithNumbers(statement, List.of(PAGE.name(), "views", "furthest"), "listed");
    return statement.pipe("LIMIT 1");
  }

  /** A fixed order makes the sums of weights come out the same to the last digit each time. */
  private static List<PageViews> viewsIn(EsqlRow row) {
    return PackedLine.allIn(row)
        .map(SessionTableReader::viewsIn)
        .sorted(Comparator.comparing(PageViews::page))
        .toList();
  }

  private static PageViews viewsIn(PackedLine line) {
    String page = requireNonNull(line.nextText());
    long views = line.nextNumber();
    long furthestPosition = line.nextNumber();
    long[] sessions =
        line.remainingNumbers().map(marked -> marked & SESSION_MASK).sorted().toArray();
    return new PageViews(
        page, sessions, sessions.length == views && furthestPosition < LOWEST_UNUSED_BIT);
  }

  private void add(List<PageViews> views, List<EsqlRow> rest) {
    var numbers = new LongIntHashMap();
    for (PageViews each : views) {
      table.addViews(
          each.page(),
          Arrays.stream(each.sessions())
              .filter(this::isUnread)
              .mapToInt(session -> numberOf(session, numbers))
              .toArray());
    }
    for (EsqlRow row : rest) {
      boolean converted = row.isTrue("converted");
      for (long session : row.numbers("sessions").filter(this::isUnread).sorted().toArray()) {
        if (!numbers.containsKey(session)) {
          table.addViews(null, numberOf(session, numbers));
        }
        if (converted) {
          table.converted.set(numbers.get(session));
        }
      }
    }
  }

  private int numberOf(long session, LongIntHashMap numbers) {
    int slot = numbers.indexOf(session);
    if (numbers.indexExists(slot)) {
      return numbers.indexGet(slot);
    }
    int number = table.newSession();
    numbers.indexInsert(slot, session, number);
    return number;
  }

  private Future<Void> readInOrder(JourneyEvents portion) {
    var unreadOnly =
        new JourneyReader.Listener() {
          @Override
          public void onEvent(JourneyEvent event) {
            if (isUnread(event.session())) {
              table.onEvent(event);
            }
          }

          @Override
          public void onEndOfVisitor() {
            table.onEndOfVisitor();
          }
        };
    return new JourneyReader(portion, unreadOnly).readAll();
  }

  private boolean isUnread(long session) {
    return !followedSessions.contains(session);
  }
}
