package dev.stackroll.analytics.query;

import com.google.common.collect.Lists;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.Engine;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Makes one pass through raw events, in portions of bounded size. So the work grows in step with
 * the events, and no reply of the engine grows with them at all.
 */
final class RawRead {
  /** Well within the engine's limit on clauses. */
  private static final int RANGES_AT_ONCE = 200;

  private static final int SUMMED_DOCUMENTS = 1_000_000;

  /** About 2 MB, if each has a visitor of its own. */
  private static final int LISTED_DOCUMENTS = 100_000;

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
            pass.listsDocuments() || query.members() != null ? LISTED_DOCUMENTS : SUMMED_DOCUMENTS);
    documents =
        Condition.all(
            context.inProject(),
            pass.documents(),
            query.filter().accept(new HitFilter(pass, true)));
    groups = new RawGroups(query, pass, tally);
  }

  /** The ranges are in order. */
  Future<Void> over(List<TimeRange> ranges) {
    // The position parts a crowd in one millisecond, as an import of bare dates makes.
    List<Portions.Axis> axes =
        List.of(Portions.Axis.of(pass.time()), Portions.Axis.of(HitColumns.POSITION));
    return run.inTurn(
        Lists.partition(ranges, RANGES_AT_ONCE),
        some ->
            portions.each(
                Condition.all(documents, Condition.any(some.stream().map(this::during).toList())),
                axes,
                (portion, time, turn) -> turn.compose(ready -> portion(portion, time))));
  }

  private Future<Void> portion(Condition condition, Portions.Axis time) {
    var span =
        new TimeRange(Instant.ofEpochMilli(time.first()), Instant.ofEpochMilli(time.last() + 1));
    return run.inTurn(
        timeline.rulers(span),
        ruler -> pagesAfter("", Condition.all(condition, during(ruler.range())), ruler));
  }

  private Future<Void> pagesAfter(String key, Condition condition, Timeline.Ruler ruler) {
    return run.compute(() -> groups.page(new Statement(portions.index(), condition), ruler, key))
        .compose(engine::run)
        .compose(
            rows ->
                run.consume(rows, row -> groups.add(row, ruler))
                    .map(
                        rows.size() < groups.pageSize()
                            ? Optional.<String>empty()
                            : Optional.of(RawGroups.keyOf(rows.get(rows.size() - 1)))))
        .compose(
            last ->
                last.isEmpty()
                    ? Future.succeededFuture()
                    : pagesAfter(last.get(), condition, ruler));
  }

  private Condition during(TimeRange range) {
    return Condition.between(
        pass.time(), range.start().toEpochMilli(), range.end().toEpochMilli() - 1);
  }
}
