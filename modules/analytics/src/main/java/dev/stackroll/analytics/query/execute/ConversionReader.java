package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.LackedDimensions;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.Text;
import dev.stackroll.rollup.measures.HitContribution;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Completes the read of a goal or of its audience, where the query asks for a dimension that their
 * events lack. Such a dimension does not narrow an audience, and leaves a goal's rate unknown.
 */
final class ConversionReader {
  private static final String OF_AUDIENCE =
      "No %s in the range has %s, so it narrows a goal and not the audience.";
  private static final String OF_GOAL =
      "No %s in the range has %s, so its conversion rate for a value of that is null. To pick"
          + " visitors by their other events, use a segment.";

  private final SubQueryReader subQueries;
  private final Function<DimensionFilter, DimensionProbe> probeByFilter;

  ConversionReader(QueryContext context, ResolvedQuery query, SubQueryReader subQueries) {
    this.subQueries = subQueries;
    Map<List<String>, DimensionProbe> probes = new ConcurrentHashMap<>();
    probeByFilter =
        filter ->
            probes.computeIfAbsent(
                DimensionNames.stored(Stream.concat(query.groupBy().stream(), filter.dimensions())),
                all -> new DimensionProbe(context, query.request().source(), all, query.zone()));
  }

  /** {@code plain} is what the sub-query gave, as it would for any other metric. */
  Future<SubQueryRead> complete(
      MetricSubject subject, SubQuery query, DimensionFilter wantedGroups, SubQueryRead plain) {
    List<String> inDoubt =
        DimensionProbe.inDoubt(query.groupBy(), query.filter()).stream()
            .filter(name -> !showsDimension(plain, query, name))
            .toList();
    var events = new MetricSubject(subject.event(), DimensionFilter.always());
    return probeByFilter
        .apply(query.filter())
        .lackedBy(events, inDoubt, query.timeline().range())
        .map(LackedDimensions::new)
        .compose(
            lacked -> {
              boolean readsAgain =
                  subject.role() == MetricSubject.Role.AUDIENCE
                      && lacked.areAskedBy(query.filter().and(wantedGroups));
              Future<SubQueryRead> read =
                  readsAgain
                      ? subQueries.read(
                          query.withFilter(lacked.waivedIn(query.filter())),
                          lacked.waivedIn(wantedGroups))
                      : Future.succeededFuture(plain);
              return read.map(done -> explained(done.lacking(lacked), subject));
            });
  }

  /** Spares most queries the probe, since the events that they found must have the dimension. */
  private static boolean showsDimension(SubQueryRead read, SubQuery query, String dimension) {
    int index = query.groupBy().indexOf(dimension);
    return read.cells().entrySet().stream()
        .filter(
            group ->
                query.filter().rulesOut(dimension, null)
                    || (index >= 0 && group.getKey().get(index) != null))
        .flatMap(group -> group.getValue().values().stream())
        .anyMatch(cell -> cell.has(HitContribution.Kind.EVENT));
  }

  private static SubQueryRead explained(SubQueryRead read, MetricSubject subject) {
    String notice = subject.role() == MetricSubject.Role.AUDIENCE ? OF_AUDIENCE : OF_GOAL;
    SubQueryRead explained = read;
    for (String name : read.lacked().names().stream().sorted().toList()) {
      explained =
          explained.withNotice(notice.formatted(Text.quoted(subject.event()), Text.quoted(name)));
    }
    return explained;
  }
}
