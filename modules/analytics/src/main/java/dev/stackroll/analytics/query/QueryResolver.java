package dev.stackroll.analytics.query;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.EventChoice;
import dev.stackroll.model.bus.Segment;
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
record QueryResolver(Rules rules, FilterLimits limits) {
  private static final Pattern HAVING = Pattern.compile("(.*?)(>=|<=|==|!=|>|<)([^<>=]*)");

  Question resolve(AnalyticsQuery request) {
    checkListSizes(request);
    ZoneId zone = requireNonNullElse(request.zone(), rules.zone());
    TimeRange range = TimeParser.range(request.time(), request.now(), zone);
    TimeRange compared =
        request.compare().isBlank() ? null : ComparedRange.of(request, range, zone);
    Interval interval = request.interval().isBlank() ? null : Interval.parse(request.interval());

    List<String> groupBy =
        request.groupBy().stream().map(DimensionNames::require).distinct().toList();
    Criterion filter = Criteria.parse(request.filter(), limits);
    List<Question.ResolvedSegment> segments = segments(request.segments());

    List<String> dimensions = Stream.concat(groupBy.stream(), filter.dimensions()).toList();
    var columns = new MetricColumns(request, dimensions, rules, limits);
    Map<String, Integer> shown = columns.addShownMetrics();
    List<Question.Having> having =
        request.having().stream().map(text -> having(text, columns)).toList();
    Order order = order(request, groupBy, columns, !shown.isEmpty());
    Subject required =
        request.has(AnalyticsQuery.Option.ONLY_ROWS_WITH_BASE_EVENT)
            ? columns.addBaseEvent()
            : null;
    return new Question(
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

  List<Question.ResolvedSegment> segments(List<Segment> segments) {
    Limit.SEGMENTS.check(segments.size());
    return segments.stream().map(this::segment).toList();
  }

  private Question.ResolvedSegment segment(Segment segment) {
    Sampled ids = segment.scope() == Segment.Unit.VISITORS ? Sampled.VISITORS : Sampled.SESSIONS;
    Subject subject = subject(segment.events()).sampling(ids);
    return new Question.ResolvedSegment(
        segment, new Metric.Aggregate(subject, new Statistic.Distinct(), ""));
  }

  Subject subject(EventChoice choice) {
    Criterion filter;
    try {
      filter = Criteria.parse(choice.filter(), limits);
    } catch (Problem fault) {
      // A query may hold many filters, and a position alone does not say in which.
      throw fault.within("the filter " + Text.quoted(choice.filter()));
    }
    if (choice.stackId() != null) {
      filter = filter.and(new Criterion.OneOf(Dimensions.STACK, Set.of(choice.stackId()), false));
    }
    return new Subject(MetricKeys.event(choice.event()), filter);
  }

  private static void checkListSizes(AnalyticsQuery request) {
    Limit.GROUP_BY.check(request.groupBy().size());
    Stream.of(request.metrics(), request.having(), request.orderBy())
        .forEach(list -> Limit.METRICS.check(list.size()));
    if (request.metrics().isEmpty()) {
      throw invalid(
          "The list of metrics is empty. Name one, or leave it out for events and visitors.");
    }
  }

  private static Question.Having having(String text, MetricColumns columns) {
    Limit.KEY_LENGTH.check(text.length());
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
    return new Question.Having(columns.add(parts.group(1).strip()), test);
  }

  /** Unless the caller says otherwise, rows go by their bucket, or else by the first metric. */
  private static Order order(
      AnalyticsQuery request, List<String> groupBy, MetricColumns columns, boolean showsMetrics) {
    List<Order.Key> keys = new ArrayList<>();
    request.orderBy().forEach(text -> orderKey(text, groupBy, columns).ifPresent(keys::add));
    if (keys.isEmpty() && !request.interval().isBlank()) {
      keys.add(Order.byBucket(false));
    }
    if (showsMetrics && (keys.isEmpty() || request.limitPerBucket() != null)) {
      keys.add(Order.byMetric(0, columns.get(0), true));
    }
    return new Order(keys, groupBy.size());
  }

  private static Optional<Order.Key> orderKey(
      String text, List<String> groupBy, MetricColumns columns) {
    boolean descending = text.startsWith("-");
    String key = descending ? text.substring(1) : text;
    if (key.equals("bucket")) {
      return Optional.of(Order.byBucket(descending));
    }
    Optional<String> dimension = DimensionNames.find(key);
    if (dimension.isEmpty()) {
      return columns
          .addUnlessOmitted(key)
          .map(column -> Order.byMetric(column, columns.get(column), descending));
    }
    if (!groupBy.contains(dimension.get())) {
      throw invalid("Rows cannot be ordered by %s unless it is in group_by.", Text.quoted(key));
    }
    return Optional.of(Order.byDimension(groupBy.indexOf(dimension.get()), descending));
  }
}
