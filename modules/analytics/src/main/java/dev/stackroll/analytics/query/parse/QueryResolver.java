package dev.stackroll.analytics.query.parse;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.BucketInterval;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.NamedGoals;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.RowOrder;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.EventChoice;
import dev.stackroll.model.query.Segment;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks a query as its caller wrote it, and looks up every name in it. It reads no store. */
public record QueryResolver(AnalyticsRules rules, FilterRules filterRules) {
  /** In a segment, this names the last page view of a session. */
  private static final String EXIT = "$exit";

  private static final Pattern HAVING = Pattern.compile("(.*?)(>=|<=|==|!=|>|<)([^<>=]*)");

  public static QueryResolver of(QueryContext context) {
    return new QueryResolver(context.rules(), context.filterRules());
  }

  public ResolvedQuery resolve(AnalyticsQuery request) {
    return resolve(request, NamedGoals.NONE);
  }

  public ResolvedQuery resolve(AnalyticsQuery request, NamedGoals goals) {
    checkListSizes(request);
    ZoneId zone = requireNonNullElse(request.zone(), rules.zone());
    TimeRange range = TimeParser.range(request.time(), request.now(), zone);
    TimeRange compared =
        request.compare().isBlank() ? null : new ComparedRange(range, zone).of(request);
    BucketInterval interval =
        request.interval().isBlank() ? null : BucketInterval.parse(request.interval());

    List<String> groupBy =
        request.groupBy().stream().map(DimensionNames::require).distinct().toList();
    DimensionFilter filter = DimensionFilterParser.parse(request.filter(), filterRules);
    List<ResolvedQuery.ResolvedSegment> segments = segments(request.segments());

    List<String> dimensions = Stream.concat(groupBy.stream(), filter.dimensions()).toList();
    var columns = new MetricColumns(request, dimensions, rules, filterRules, goals);
    Map<String, Integer> shown = columns.addShownMetrics();
    List<ResolvedQuery.Having> having =
        request.having().stream().map(text -> having(text, columns)).toList();
    RowOrder order = order(request, groupBy, columns, !shown.isEmpty());
    MetricSubject required =
        request.has(AnalyticsQuery.Option.ONLY_ROWS_WITH_BASE_EVENT)
            ? columns.addBaseEvent()
            : null;
    return new ResolvedQuery(
        request,
        zone,
        range,
        compared,
        interval,
        groupBy,
        filter,
        segments,
        columns.finish(),
        shown,
        having,
        order,
        required);
  }

  public List<ResolvedQuery.ResolvedSegment> segments(List<Segment> segments) {
    QueryCostLimit.SEGMENTS.check(segments.size());
    return segments.stream().map(this::segment).toList();
  }

  private ResolvedQuery.ResolvedSegment segment(Segment segment) {
    if (segment.events().event().equals(EXIT)) {
      return new ResolvedQuery.ResolvedSegment(segment, sessionsByExit(segment));
    }
    SampleSource ids =
        segment.scope() == Segment.Unit.VISITORS ? SampleSource.VISITORS : SampleSource.SESSIONS;
    MetricSubject subject = subject(segment.events()).sampling(ids);
    return new ResolvedQuery.ResolvedSegment(
        segment, new Metric.Aggregate(subject, new RawStatistic.Distinct(), ""));
  }

  private Metric.Aggregate sessionsByExit(Segment segment) {
    MetricSubject views = subject(new EventChoice(Hit.PAGEVIEW, null, segment.events().filter()));
    if (segment.scope() != Segment.Unit.SESSIONS
        || !DimensionNames.stored(views.where().dimensions()).stream().allMatch(this::exitsHave)) {
      throw invalid(
          "Only sessions have an exit, and it has only page, hostname and the session's dimensions."
              + " Write a segment such as: sessions with $exit where page:/cart");
    }
    return new Metric.Aggregate(
        views.sampling(SampleSource.EXITS), new RawStatistic.Remaining(), "");
  }

  private boolean exitsHave(String dimension) {
    return Dimensions.OF_PAGE.contains(dimension)
        || Dimensions.isOfSession(dimension)
        || rules.sessionDimensions().contains(dimension);
  }

  public MetricSubject subject(EventChoice choice) {
    DimensionFilter filter;
    try {
      filter = DimensionFilterParser.parse(choice.filter(), filterRules);
    } catch (Problem fault) {
      // A query may hold many filters, and a position alone does not say in which.
      throw fault.within("the filter " + Text.quoted(choice.filter()));
    }
    if (choice.stackId() != null) {
      filter =
          filter.and(new DimensionFilter.OneOf(Dimensions.STACK, Set.of(choice.stackId()), false));
    }
    return new MetricSubject(MetricKeyParser.requireEventName(choice.event()), filter);
  }

  private static void checkListSizes(AnalyticsQuery request) {
    QueryCostLimit.GROUP_BY.check(request.groupBy().size());
    Stream.of(request.metrics(), request.having(), request.orderBy())
        .forEach(list -> QueryCostLimit.METRICS.check(list.size()));
    if (request.metrics().isEmpty()) {
      throw invalid(
          "The list of metrics is empty. Name one, or leave it out for events and visitors.");
    }
  }

  private static ResolvedQuery.Having having(String text, MetricColumns columns) {
    QueryCostLimit.KEY_LENGTH.check(text.length());
    Matcher parts = HAVING.matcher(text);
    Double parsed = parts.matches() ? Doubles.tryParse(parts.group(3).strip()) : null;
    if (parsed == null || !Double.isFinite(parsed)) {
      throw invalid(
          "%s cannot be read in having. Write a metric, one of > >= < <= == !=, and a number.",
          Text.quoted(text));
    }
    double bound = parsed;
    DoublePredicate test =
        switch (parts.group(2)) {
          case ">" -> value -> value > bound;
          case ">=" -> value -> value >= bound;
          case "<" -> value -> value < bound;
          case "<=" -> value -> value <= bound;
          case "==" -> value -> value == bound;
          default -> value -> value != bound;
        };
    return new ResolvedQuery.Having(columns.add(parts.group(1).strip()), test);
  }

  /** Unless the caller says otherwise, rows go by their bucket, or else by the first metric. */
  private static RowOrder order(
      AnalyticsQuery request, List<String> groupBy, MetricColumns columns, boolean showsMetrics) {
    List<RowOrder.Key> keys = new ArrayList<>();
    request.orderBy().forEach(text -> orderKey(text, groupBy, columns).ifPresent(keys::add));
    if (keys.isEmpty() && !request.interval().isBlank()) {
      keys.add(RowOrder.byBucket(false));
    }
    if (showsMetrics && (keys.isEmpty() || request.limitPerBucket() != null)) {
      keys.add(RowOrder.byMetric(0, columns.get(0), true));
    }
    return new RowOrder(keys, groupBy.size());
  }

  private static Optional<RowOrder.Key> orderKey(
      String text, List<String> groupBy, MetricColumns columns) {
    boolean descending = text.startsWith("-");
    String key = descending ? text.substring(1) : text;
    if (key.equals("bucket")) {
      return Optional.of(RowOrder.byBucket(descending));
    }
    Optional<String> dimension = DimensionNames.find(key);
    if (dimension.isEmpty()) {
      return columns
          .addUnlessOmitted(key)
          .map(column -> RowOrder.byMetric(column, columns.get(column), descending));
    }
    if (!groupBy.contains(dimension.get())) {
      throw invalid("Rows cannot be ordered by %s unless it is in group_by.", Text.quoted(key));
    }
    return Optional.of(RowOrder.byDimension(groupBy.indexOf(dimension.get()), descending));
  }
}
