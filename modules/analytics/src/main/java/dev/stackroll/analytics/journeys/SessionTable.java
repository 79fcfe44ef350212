package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntArrayList;
import dev.stackroll.analytics.query.Journeys;
import dev.stackroll.analytics.query.Run;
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
 * Which pages each session viewed, which stacks it met, and whether it converted. Sessions and
 * pages are numbered from 0.
 */
final class SessionTable implements Journeys.Follower {
  /** The places of the choices that it follows. Those of stacks come after them. */
  static final int TRACKED = 0;

  static final int PAGEVIEW = 1;
  static final int GOAL = 2;
  static final List<String> DIMENSIONS = List.of(Dimensions.PAGE, Dimensions.STACK);

  /** Stands for the page of a session that viewed none. */
  private static final int NO_PAGE = 0;

  private static final long SOON_MILLIS = Duration.ofMinutes(1).toMillis();
  private static final int ENTRY_BYTES = 200;

  /** With the room that a list keeps for growing. */
  private static final int NUMBER_BYTES = 6;

  final Map<String, Encounters> byStack = new HashMap<>();
  final BitSet converted = new BitSet();

  private final Run run;
  private final Map<String, Integer> pageNumbers = new HashMap<>();
  private final List<@Nullable String> pages = new ArrayList<>(Collections.singletonList(null));

  /** For each page, a session for each of its views. */
  private final List<IntArrayList> views = new ArrayList<>(List.of(new IntArrayList()));

  /** Of the present visitor. */
  private final Map<Long, Visit> visits = new HashMap<>();

  private int size;

  private static final class Visit {
    final int number;
    final long visitor;
    final Map<String, Met> met = new HashMap<>();
    int firstPage = NO_PAGE;
    int page = NO_PAGE;
    long lastTracked = Long.MIN_VALUE;

    Visit(int number, long visitor) {
      this.number = number;
      this.visitor = visitor;
    }
  }

  /** The page that a visit was on when it first met a stack, and when it last did. */
  private record Met(int page, long last) {}

  SessionTable(Run run) {
    this.run = run;
  }

  int size() {
    return size;
  }

  @Nullable String page(int number) {
    return pages.get(number);
  }

  /** A session for each view. The array is the table's own, and is not to be changed. */
  int[] viewsOf(int page) {
    IntArrayList sessions = views.get(page);
    sessions.trimToSize();
    return sessions.buffer;
  }

  @Override
  public void next(Journeys.Moment moment) {
    Visit visit =
        visits.computeIfAbsent(moment.session(), first -> new Visit(size++, moment.visitor()));
    String page = moment.values().get(0);
    String stack = moment.values().get(1);
    if (moment.matches(GOAL)) {
      converted.set(visit.number);
    }
    if (moment.matches(TRACKED)) {
      visit.lastTracked = moment.time();
    }
    if (moment.matches(PAGEVIEW) && page != null) {
      visit.page = pageNumbers.computeIfAbsent(page, this::newPage);
      visit.firstPage = visit.firstPage == NO_PAGE ? visit.page : visit.firstPage;
      view(visit.page, visit);
    }
    if (stack != null) {
      visit.met.merge(
          stack,
          new Met(visit.page, moment.time()),
          (first, next) -> new Met(first.page(), next.last()));
    }
  }

  @Override
  public void endOfVisitor() {
    for (Visit visit : visits.values()) {
      if (visit.firstPage == NO_PAGE) {
        view(NO_PAGE, visit);
      }
      visit.met.forEach(
          (stack, met) -> {
            run.hold(2 * NUMBER_BYTES);
            byStack
                .computeIfAbsent(stack, this::newStack)
                .add(
                    visit.visitor,
                    visit.number,
                    met.page() == NO_PAGE ? visit.firstPage : met.page(),
                    visit.lastTracked <= met.last() + SOON_MILLIS);
          });
    }
    visits.clear();
  }

  private void view(int page, Visit visit) {
    run.hold(NUMBER_BYTES);
    views.get(page).add(visit.number);
  }

  private int newPage(String page) {
    run.hold(ENTRY_BYTES + (long) page.length());
    pages.add(page);
    views.add(new IntArrayList());
    return pages.size() - 1;
  }

  private Encounters newStack(String id) {
    run.hold(ENTRY_BYTES);
    return new Encounters(id);
  }
}
