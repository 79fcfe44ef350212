package dev.stackroll.bench.faults;

import static java.time.temporal.ChronoUnit.HOURS;

import dev.stackroll.bench.faults.ClientPageViews.View;
import dev.stackroll.bench.faults.Figures.Kind;
import dev.stackroll.bench.faults.Figures.Total;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lists the acknowledged events, and adds them up naively. It shares no code with the product, and
 * is thread-safe.
 */
final class Ledger {
  /** The zone is half an hour off UTC, so that a day is no sum of whole hours. */
  static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");

  /** An event. Its source decides its stack, and is that stack's title. */
  record Entry(String source, Instant date, int count) {}

  private final Map<String, List<Entry>> bySource = new HashMap<>();
  private final Set<String> discarded = new HashSet<>();
  private final Map<String, List<View>> byVisitor = new HashMap<>();
  private long acknowledged;

  synchronized void acknowledge(List<Entry> post) {
    acknowledged += post.size();
    for (Entry entry : post) {
      if (!discarded.contains(entry.source())) {
        bySource.computeIfAbsent(entry.source(), source -> new ArrayList<>()).add(entry);
      }
    }
  }

  synchronized void acknowledgeViews(List<View> views) {
    acknowledged += views.size();
    views.forEach(
        view -> byVisitor.computeIfAbsent(view.visitor(), first -> new ArrayList<>()).add(view));
  }

  synchronized void discard(String source) {
    discarded.add(source);
  }

  synchronized void reopen(String source) {
    discarded.remove(source);
  }

  synchronized void delete(String source) {
    bySource.remove(source);
    discarded.remove(source);
  }

  synchronized boolean hasViews() {
    return !byVisitor.isEmpty();
  }

  synchronized long acknowledged() {
    return acknowledged;
  }

  synchronized Figures expectedFigures() {
    var figures = new Figures();
    bySource.values().forEach(entries -> entries.forEach(entry -> addEvent(entry, figures)));
    figures.add(Kind.STATS, "total_stacks", bySource.size());
    byVisitor.values().forEach(session -> addSession(session, figures));
    return figures;
  }

  /** The views are in the order of arrival. */
  private static void addSession(List<View> views, Figures figures) {
    View first = views.get(0);
    View last =
        views.stream()
            .reduce((latest, next) -> next.date().isBefore(latest.date()) ? latest : next)
            .orElseThrow();
    long seconds = Duration.between(first.date(), last.date()).toSeconds();
    for (Kind kind : SessionCountReader.KINDS) {
      figures.add(kind, first.source() + " sessions", 1);
      figures.add(kind, first.source() + " bounces", views.size() == 1 ? 1 : 0);
      figures.add(kind, first.source() + " session_duration", seconds);
      figures.add(kind, first.page() + " entrances", 1);
      figures.add(kind, last.page() + " exits", 1);
      views.forEach(view -> figures.add(kind, view.page() + " pageviews", 1));
    }
  }

  private static void addEvent(Entry entry, Figures figures) {
    String source = entry.source();
    Instant day = entry.date().atZone(ZONE).toLocalDate().atStartOfDay(ZONE).toInstant();
    var total = new Total(entry.count(), entry.date(), entry.date());
    figures.add(Kind.STACK, source, total);
    figures.add(Kind.HOUR, source + " " + entry.date().truncatedTo(HOURS), total);
    figures.add(Kind.DAY, source + " " + day, total);
    figures.add(Kind.RANKED, source, total);
    figures.add(Kind.LOOKUP, source, total);
    figures.add(Kind.STATS, "total_events", entry.count());
    figures.add(Kind.STATS, "the sum of the buckets", entry.count());
    figures.add(Kind.EVENTS, source, 1);
    figures.add(Kind.DOCUMENTS, "all", 1);
  }
}
