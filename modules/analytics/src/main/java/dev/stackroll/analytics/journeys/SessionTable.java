package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntArrayList;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.model.analytics.Dimensions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records which pages each session viewed, which stacks it met, and whether it converted. Sessions
 * and pages are numbered from 0.
 */
final class SessionTable implements JourneyReader.Listener {
  /** These number the choices that it listens to. The choices of stacks come after them. */
  static final int TRACKED = 0;

  static final int PAGEVIEW = 1;
  static final int GOAL = 2;
  static final List<String> DIMENSIONS = List.of(Dimensions.PAGE, Dimensions.STACK);

  /** This stands for the page of a session that viewed none. */
  private static final int NO_PAGE = 0;

  private static final long ENDED_SOON_MILLIS = Duration.ofMinutes(1).toMillis();
  private static final int ENTRY_BYTES = 200;

  /** This includes the room that a list keeps for growing. */
  private static final int NUMBER_BYTES = 6;

  final Map<String, StackEncounters> byStack = new HashMap<>();
  final BitSet converted = new BitSet();

  private final QueryBudget budget;
  private final Map<String, Integer> pageNumbers = new HashMap<>();
  private final List<@Nullable String> pages = new ArrayList<>(Collections.singletonList(null));

  /** For each page, this lists the session of each of its views. */
  private final List<IntArrayList> views = new ArrayList<>(List.of(new IntArrayList()));

  private final Map<Long, Session> sessionsOfVisitor = new HashMap<>();

  private int size;

  private static final class Session {
    final int number;
    final long visitor;
    final Map<String, Encounter> encounters = new HashMap<>();
    int firstPage = NO_PAGE;
    int page = NO_PAGE;
    long lastTracked = Long.MIN_VALUE;

    Session(int number, long visitor) {
      this.number = number;
      this.visitor = visitor;
    }
  }

  /** The page that a session was on when it first met a stack, and the time when it last met it. */
  private record Encounter(int page, long lastTime) {}

  SessionTable(QueryBudget budget) {
    this.budget = budget;
  }

  int size() {
    return size;
  }

  @Nullable String page(int number) {
    return pages.get(number);
  }

  /** Lists the session of each view. The array is the table's own, and must not be changed. */
  int[] viewsOf(int page) {
    IntArrayList sessions = views.get(page);
    sessions.trimToSize();
    return sessions.buffer;
  }

  int newSession() {
    return size++;
  }

  /** Adds a view for each session listed. The page is null for sessions that viewed none. */
  void addViews(@Nullable String page, int... sessions) {
    addViews(page == null ? NO_PAGE : pageNumbers.computeIfAbsent(page, this::newPage), sessions);
  }

  @Override
  public void onEvent(JourneyEvent event) {
    Session session =
        sessionsOfVisitor.computeIfAbsent(
            event.session(), first -> new Session(newSession(), event.visitor()));
    String page = event.values().get(0);
    String stack = event.values().get(1);
    if (event.matches(GOAL)) {
      converted.set(session.number);
    }
    if (event.matches(TRACKED)) {
      session.lastTracked = event.time();
    }
    if (event.matches(PAGEVIEW) && page != null) {
      session.page = pageNumbers.computeIfAbsent(page, this::newPage);
      session.firstPage = session.firstPage == NO_PAGE ? session.page : session.firstPage;
      addViews(session.page, session.number);
    }
    if (stack != null) {
      session.encounters.merge(
          stack,
          new Encounter(session.page, event.time()),
          (first, next) -> new Encounter(first.page(), next.lastTime()));
    }
  }

  @Override
  public void onEndOfVisitor() {
    for (Session session : sessionsOfVisitor.values()) {
      if (session.firstPage == NO_PAGE) {
        addViews(NO_PAGE, session.number);
      }
      session.encounters.forEach(
          (stack, encounter) -> {
            budget.holdBytes(2 * NUMBER_BYTES);
            byStack
                .computeIfAbsent(stack, this::newStack)
                .add(
                    session.visitor,
                    session.number,
                    encounter.page() == NO_PAGE ? session.firstPage : encounter.page(),
                    session.lastTracked <= encounter.lastTime() + ENDED_SOON_MILLIS);
          });
    }
    sessionsOfVisitor.clear();
  }

  private void addViews(int page, int... sessions) {
    budget.holdBytes((long) sessions.length * NUMBER_BYTES);
    views.get(page).add(sessions);
  }

  private int newPage(String page) {
    budget.holdBytes(ENTRY_BYTES + (long) page.length());
    pages.add(page);
    views.add(new IntArrayList());
    return pages.size() - 1;
  }

  private StackEncounters newStack(String id) {
    budget.holdBytes(ENTRY_BYTES);
    return new StackEncounters(id);
  }
}
