package dev.stackroll.analytics.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.AnalyticsResult;
import dev.stackroll.model.bus.QueryPlan;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts together the page of rows, the totals, and the counterparts of both. */
public final class Answer {
  private static final int LINE_BYTES = 192;
  private static final int VALUE_BYTES = 48;
  private static final String OVERFLOW =
      "A figure is too large for a number, and is shown as null.";

  private final Sources sources;
  private final Run run;
  private final Question question;
  private final Timeline timeline;
  private final @Nullable Timeline compared;
  private boolean overflowed;

  /** The counterparts of some groups, if they were asked for before the page was known. */
  private volatile @Nullable Ahead ahead;

  /** Of every group; null if only the leaders were read. */
  private volatile @Nullable Readings everyRow;

  private record Ahead(Set<Group> groups, Future<Readings> readings) {}

  public static Future<AnalyticsResult> to(QueryContext context, AnalyticsQuery query) {
    return context
        .run()
        .compute(() -> new Answer(new Sources(context, new Question(context, query))))
        .compose(Answer::find);
  }

  private Answer(Sources sources) {
    this.sources = sources;
    run = sources.run();
    question = sources.question();
    timeline = question.timeline(question.range);
    compared = question.compared == null ? null : question.timeline(question.compared);
  }

  /** What was read of the range that is compared with. */
  private record Counterpart(Readings rows, Readings totals) {}

  private Future<AnalyticsResult> find() {
    Future<Readings> totals = sources.totals(question.range);
    Future<Leaders.Listing> page =
        listing(totals)
            .map(all -> new Leaders.Listing(pageOf(all.rows()), all.total(), all.plan()));
    Future<Optional<Counterpart>> counterpart =
        compared == null
            ? Future.succeededFuture(Optional.empty())
            : counterpart(compared, page).map(Optional::of);
    return Future.all(page, totals, counterpart)
        .compose(
            all ->
                run.compute(
                    () ->
                        result(page.result(), totals.result(), counterpart.result().orElse(null))));
  }

  private Future<Leaders.Listing> listing(Future<Readings> totals) {
    if (Leaders.canServe(question, pageEnd())) {
      return new Leaders(sources, timeline, (int) pageEnd(), this::readAhead).find();
    }
    return (isOnlyTotals() ? totals : sources.all(timeline, SubQuery.Visitors.MERGED))
        .compose(
            readings ->
                run.compute(
                    () -> {
                      everyRow = readings;
                      List<Entry> rows = readings.rows(run);
                      return new Leaders.Listing(rows, rows.size(), readings.plan());
                    }));
  }

  private boolean isOnlyTotals() {
    return question.groupBy.isEmpty() && question.interval == null;
  }

  private long pageEnd() {
    return (long) question.query.skip()
        + Objects.requireNonNullElse(question.query.limit(), Integer.MAX_VALUE);
  }

  private List<Entry> pageOf(List<Entry> rows) {
    List<Entry> page =
        rows.subList(
            Math.min(question.query.skip(), rows.size()), (int) Math.min(pageEnd(), rows.size()));
    Limit.RETURNED_ROWS.check(page.size());
    return page;
  }

  /** Only the groups of the page are read, so a grouped query must wait for it. */
  private Future<Counterpart> counterpart(Timeline other, Future<Leaders.Listing> page) {
    Future<Readings> totals = sources.totals(other.range());
    Future<Readings> rows;
    if (isOnlyTotals()) {
      rows = totals;
    } else if (question.groupBy.isEmpty() || question.addsUpRows()) {
      rows = sources.all(other, SubQuery.Visitors.MERGED);
    } else {
      rows =
          page.compose(found -> run.compute(() -> Leaders.groupsOf(found.rows())))
              .compose(groups -> groups.isEmpty() ? totals : counterpartsOf(groups, other));
    }
    return Future.all(rows, totals).map(both -> new Counterpart(rows.result(), totals.result()));
  }

  private void readAhead(Set<Group> groups) {
    if (compared != null && !groups.isEmpty()) {
      ahead = new Ahead(groups, sources.of(compared, groups));
    }
  }

  private Future<Readings> counterpartsOf(Set<Group> groups, Timeline other) {
    Ahead early = ahead;
    return early != null && early.groups().containsAll(groups)
        ? early.readings()
        : sources.of(other, groups);
  }

  private AnalyticsResult result(
      Leaders.Listing page, Readings totals, @Nullable Counterpart counterpart) {
    run.hold(
        page.rows().size()
            * (counterpart == null ? 1L : 2L)
            * (LINE_BYTES
                + (long) VALUE_BYTES * (question.shown.size() + question.groupBy.size())));
    List<QueryPlan> plans = new ArrayList<>(List.of(page.plan(), totals.plan()));
    Map<Entry, AnalyticsResult.Earlier> earlier = Map.of();
    AnalyticsResult.Comparison comparison = null;
    if (counterpart != null) {
      plans.addAll(List.of(counterpart.rows().plan(), counterpart.totals().plan()));
      earlier = earlier(page.rows(), counterpart.rows());
      comparison =
          new AnalyticsResult.Comparison(
              counterpart.totals().timeline().range(),
              shown(counterpart.totals().totals(counterpart::rows)));
    }
    List<AnalyticsResult.Line> lines = new ArrayList<>();
    for (Entry row : page.rows()) {
      lines.add(
          new AnalyticsResult.Line(
              timeline.bucketAt(row.position()),
              dimensions(row.group()),
              shown(row.values()),
              earlier.get(row)));
    }
    Map<String, Double> shownTotals = shown(totals.totals(() -> requireNonNull(everyRow)));
    if (overflowed) {
      plans.add(new QueryPlan(List.of(), List.of(), List.of(OVERFLOW), List.of()));
    }
    return new AnalyticsResult(
        question.range,
        question.zone,
        List.copyOf(lines),
        shownTotals,
        page.total(),
        comparison,
        QueryPlan.of(plans));
  }

  /** Rows pair by group and position, whether or not the question would keep the earlier one. */
  private Map<Entry, AnalyticsResult.Earlier> earlier(List<Entry> rows, Readings readings) {
    Timeline other = readings.timeline();
    boolean filled = readings.isFilled();
    Map<Group, List<Entry>> byGroup =
        rows.stream()
            .filter(row -> row.position() < other.positions())
            .collect(Collectors.groupingBy(Entry::group));
    Limit.FILLED_ROWS.check(filled ? (long) byGroup.size() * other.positions() : 0);
    Map<Entry, AnalyticsResult.Earlier> earlier = new HashMap<>();
    byGroup.forEach(
        (group, ofGroup) -> {
          Map<Integer, Entry> series =
              Maps.uniqueIndex(readings.series(group, filled), Entry::position);
          for (Entry row : ofGroup) {
            Entry found = series.get(row.position());
            earlier.put(
                row,
                new AnalyticsResult.Earlier(
                    other.bucketAt(row.position()),
                    shown(found == null ? new double[question.columns.size()] : found.values())));
          }
        });
    return earlier;
  }

  private Map<String, @Nullable String> dimensions(Group group) {
    Map<String, @Nullable String> dimensions = new LinkedHashMap<>();
    question.groupBy.forEach(name -> dimensions.put(name, group.get(dimensions.size())));
    return Collections.unmodifiableMap(dimensions);
  }

  private Map<String, Double> shown(double[] values) {
    Map<String, Double> shown =
        ImmutableMap.copyOf(Maps.transformValues(question.shown, column -> values[column]));
    overflowed |= !shown.values().stream().allMatch(Double::isFinite);
    return shown;
  }
}
