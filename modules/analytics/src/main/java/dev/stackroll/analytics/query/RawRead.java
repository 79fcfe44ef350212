package dev.stackroll.analytics.query;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;

/**
 * Runs one scan of raw events, in portions of bounded size. The work thus grows in step with the
 * events, and no reply from Elasticsearch grows with them at all.
 */
final class RawRead {
  /** This is well within Elasticsearch's limit on clauses. */
  private static final int RANGES_AT_ONCE = 200;

  private static final int MAX_SUMMED_DOCUMENTS = 1_000_000;

  /** So many documents give about 2 MB, if each has a visitor of its own. */
  private static final int MAX_LISTED_DOCUMENTS = 100_000;

  private final Run run;
  private final Engine engine;
  private final Timeline timeline;
  private final Pass pass;
  private final Portions portions;
  private final Condition documents;
  private final RawGroups groups;

  RawRead(QueryContext context, SubQuery query, Pass pass, Tally tally) {
    run = context.run();
    engine = context.engine();
    timeline = query.timeline();
    this.pass = pass;
    portions =
        new Portions(
            context,
            Hit.isStacked(query.event()) ? engine.names().events() : engine.names().hits(),
            pass.listsDocuments() || query.members() != null
                ? MAX_LISTED_DOCUMENTS
                : MAX_SUMMED_DOCUMENTS);
    documents =
        Condition.all(context.inProject(), pass.documents(), HitFilter.of(query.filter(), pass));
    groups = new RawGroups(query, pass, tally);
  }

  /** The ranges must be in order of time. */
  Future<Void> over(List<TimeRange> ranges) {
    // The position splits many events of one millisecond, as an import of bare dates makes.
    List<Column> axes = List.of(pass.time(), HitColumns.POSITION);
    return run.inTurn(
        Lists.partition(ranges, RANGES_AT_ONCE),
        some ->
            portions.each(
                Condition.all(documents, Condition.any(some.stream().map(this::during).toList())),
                axes,
                (portion, time, earlier) -> earlier.compose(done -> readPortion(portion, time))));
  }

  private Future<Void> readPortion(Condition condition, Portions.Axis time) {
    var span =
        new TimeRange(Instant.ofEpochMilli(time.first()), Instant.ofEpochMilli(time.last() + 1));
    return run.inTurn(
        timeline.rulers(span),
        ruler -> readPagesAfter("", Condition.all(condition, during(ruler.range())), ruler));
  }

  private Future<Void> readPagesAfter(String key, Condition condition, Timeline.Ruler ruler) {
    return run.compute(() -> groups.page(new Statement(portions.index(), condition), ruler, key))
        .compose(engine::run)
        .compose(rows -> run.consume(rows, row -> groups.add(row, ruler)).map(rows))
        .compose(
            rows ->
                rows.size() < groups.pageSize()
                    ? Future.succeededFuture()
                    : readPagesAfter(RawGroups.keyOf(Iterables.getLast(rows)), condition, ruler));
  }

  private Condition during(TimeRange range) {
    return HitFilter.during(pass.time(), range);
  }
}
