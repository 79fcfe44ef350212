package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.cursors.IntCursor;

/**
 * The sessions that met one stack, each with the page that it first met it on. Sessions and pages
 * go by their numbers in a {@link SessionTable}.
 */
final class StackEncounters {
  final String stackId;
  final IntArrayList sessions = new IntArrayList();
  final IntArrayList pages = new IntArrayList();
  int visitors;
  int sessionsEndedSoon;
  private long lastVisitor;

  StackEncounters(String stackId) {
    this.stackId = stackId;
  }

  /** One visitor's sessions must be added one after another. */
  void add(long visitor, int session, int page, boolean endedSoon) {
    sessions.add(session);
    pages.add(page);
    visitors += visitor == lastVisitor ? 0 : 1;
    sessionsEndedSoon += endedSoon ? 1 : 0;
    lastVisitor = visitor;
  }

  IntIntHashMap sessionsByPage() {
    var counts = new IntIntHashMap();
    for (IntCursor page : pages) {
      counts.addTo(page.value, 1);
    }
    return counts;
  }
}
