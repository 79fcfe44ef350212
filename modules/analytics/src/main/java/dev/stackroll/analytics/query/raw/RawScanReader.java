package dev.stackroll.analytics.query.raw;

import com.google.common.collect.Lists;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;

/**
 * Runs one scan of raw events, in portions of bounded size. The work thus grows in step with the
 * events, and no reply from Elasticsearch grows with them at all.
 */
public final class RawScanReader {
  /** This is well within Elasticsearch's limit on clauses. */
  private static final int RANGES_AT_ONCE = 200;

  private static final int MAX_SUMMED_DOCUMENTS = 1_000_000;

  /** So many documents give about 2 MB, if each has a visitor of its own. */
  private static final int MAX_LISTED_DOCUMENTS = 100_000;

  private final QueryBudget budget;
  private final EsqlRunner esql;
  private final Timeline timeline;
  private final RawScan scan;
  private final RangeSplitter splitter;
  private final Condition documents;
  private final RawGroupPages groups;

  /** Runs all scans of a sub-query at once. The ranges must be in order of time. */
  public static Future<?> readAll(
      QueryContext context, SubQuery query, List<TimeRange> ranges, CellCollector collector) {
    List<RawScan> scans = ranges.isEmpty() ? List.of() : RawScan.of(query);
    return Future.all(
        scans.stream()
            .map(scan -> new RawScanReader(context, query, scan, collector).read(ranges))
            .toList());
  }

  private RawScanReader(
      QueryContext context, SubQuery query, RawScan scan, CellCollector collector) {
    budget = context.budget();
    esql = context.esql();
    timeline = query.timeline();
    this.scan = scan;
    String index = Hit.isStacked(query.event()) ? esql.names().events() : esql.names().hits();
    boolean lists = scan.listsDocuments() || !query.members().areEveryone();
    splitter =
        new RangeSplitter(context, index, lists ? MAX_LISTED_DOCUMENTS : MAX_SUMMED_DOCUMENTS);
    documents =
        Condition.all(
            context.inProject(), scan.documents(), RawEventFilter.of(query.filter(), scan));
    groups = new RawGroupPages(query, scan, collector);
  }

  private Future<Void> read(List<TimeRange> ranges) {
    // The position splits many events of one millisecond, as an import of bare dates makes.
    List<Column> axes = List.of(scan.time(), HitColumns.POSITION);
    return budget.inSequence(
        Lists.partition(ranges, RANGES_AT_ONCE),
        some ->
            splitter.forEachPortion(
                Condition.all(documents, Condition.any(some.stream().map(this::during).toList())),
                axes,
                (portion, time, earlier) -> earlier.compose(done -> readPortion(portion, time))));
  }

  private Future<Void> readPortion(Condition condition, RangeSplitter.Axis time) {
    var span =
        new TimeRange(Instant.ofEpochMilli(time.first()), Instant.ofEpochMilli(time.last() + 1));
    return budget.inSequence(
        timeline.gridsOver(span),
        grid -> readPagesAfter("", Condition.all(condition, during(grid.range())), grid));
  }

  private Future<Void> readPagesAfter(String key, Condition condition, Timeline.Grid grid) {
    return budget
        .compute(() -> groups.page(new EsqlStatement(splitter.index(), condition), grid, key))
        .compose(esql::run)
        .compose(rows -> budget.consume(rows, row -> groups.add(row, grid)).map(rows))
        .compose(
            rows ->
                rows.size() < groups.pageSize()
                    ? Future.succeededFuture()
                    : readPagesAfter(
                        RawGroupPages.keyOf(rows.get(rows.size() - 1)), condition, grid));
  }

  private Condition during(TimeRange range) {
    return RawEventFilter.during(scan.time(), range);
  }
}
