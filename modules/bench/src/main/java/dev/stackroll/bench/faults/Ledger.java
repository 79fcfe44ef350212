package dev.stackroll.bench.faults;

import static java.time.temporal.ChronoUnit.HOURS;

import dev.stackroll.bench.faults.FigureName.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The oracle: a list of the acknowledged events, added up naively. It shares no code with the
 * product. Thread-safe.
 */
final class Ledger {
  /** Half an hour off UTC, so that a day is no sum of whole hours. */
  static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");

  /** An event. Its source decides its stack, and is that stack's title. */
  record Entry(String source, Instant date, int count) {}

  private final Map<String, List<Entry>> bySource = new HashMap<>();
  private final Set<String> discarded = new HashSet<>();
  private final Map<String, List<ClientPageViews.View>> byVisitor = new HashMap<>();
  private long acknowledged;

  synchronized void acknowledge(List<Entry> post) {
    acknowledged += post.size();
    for (Entry entry : post) {
      if (!discarded.contains(entry.source())) {
        bySource.computeIfAbsent(entry.source(), source -> new ArrayList<>()).add(entry);
      }
    }
  }

  synchronized void acknowledgeViews(List<ClientPageViews.View> views) {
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

  synchronized long acknowledged() {
    return acknowledged;
  }

  /** What the server must show. */
  synchronized Map<FigureName, TotalWithDates> figures() {
    Map<FigureName, TotalWithDates> figures = new HashMap<>();
    bySource.values().forEach(entries -> entries.forEach(entry -> add(entry, figures)));
    figures.put(FigureName.TOTAL_STACKS, TotalWithDates.undated(bySource.size()));
    byVisitor.values().forEach(visit -> addVisit(visit, figures));
    return figures;
  }

  /** The views are in the order of arrival. */
  private static void addVisit(
      List<ClientPageViews.View> visit, Map<FigureName, TotalWithDates> figures) {
    ClientPageViews.View first = visit.get(0);
    ClientPageViews.View last =
        visit.stream()
            .reduce((latest, next) -> next.date().isBefore(latest.date()) ? latest : next)
            .orElseThrow();
    BiConsumer<String, Long> add =
        (subject, amount) ->
            SessionCountReader.KINDS.forEach(
                kind ->
                    figures.merge(
                        new FigureName(kind, subject),
                        TotalWithDates.undated(amount),
                        TotalWithDates::plus));
    add.accept(first.source() + " sessions", 1L);
    add.accept(first.source() + " bounces", visit.size() == 1 ? 1L : 0L);
    add.accept(
        first.source() + " session_duration",
        Duration.between(first.date(), last.date()).toSeconds());
    add.accept(first.page() + " entrances", 1L);
    add.accept(last.page() + " exits", 1L);
    visit.forEach(view -> add.accept(view.page() + " pageviews", 1L));
  }

  private static void add(Entry entry, Map<FigureName, TotalWithDates> figures) {
    String source = entry.source();
    Instant day = entry.date().atZone(ZONE).toLocalDate().atStartOfDay(ZONE).toInstant();
    for (FigureName dated :
        List.of(
            new FigureName(Kind.STACK, source),
            new FigureName(Kind.HOUR, source + " " + entry.date().truncatedTo(HOURS)),
            new FigureName(Kind.DAY, source + " " + day),
            new FigureName(Kind.RANKED, source),
            new FigureName(Kind.LOOKUP, source))) {
      figures.merge(
          dated,
          new TotalWithDates(entry.count(), entry.date(), entry.date()),
          TotalWithDates::plus);
    }
    for (FigureName summed : List.of(FigureName.TOTAL_EVENTS, FigureName.CHARTED_EVENTS)) {
      figures.merge(summed, TotalWithDates.undated(entry.count()), TotalWithDates::plus);
    }
    for (FigureName counted : List.of(new FigureName(Kind.EVENTS, source), FigureName.DOCUMENTS)) {
      figures.merge(counted, TotalWithDates.undated(1), TotalWithDates::plus);
    }
  }
}
