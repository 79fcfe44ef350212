package dev.stackroll.analytics.query;

import com.google.common.primitives.Doubles;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.rollup.analytics.Contribution;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query that has been checked, with every name in it looked up. */
final class Question {
  private static final java.util.regex.Pattern HAVING =
      java.util.regex.Pattern.compile("(.*?)(>=|<=|==|!=|>|<)([^<>=]*)");

  final AnalyticsQuery query;
  final Rules rules;
  final ZoneId zone;
  final TimeRange range;
  final @Nullable TimeRange compared;
  final @Nullable Interval interval;
  final List<String> groupBy;
  final Criterion filter;
  final Segments segments;

  /** Every metric that a row needs, which is the order of its values. */
  final List<Metric> columns = new ArrayList<>();

  /** The columns that the reply shows, by their keys. */
  final Map<String, Integer> shown = new LinkedHashMap<>();

  final List<Having> having;
  final Order order;

  /** What must have events in a row for it to be shown. */
  final @Nullable Subject required;

  private final Formulas formulas;

  record Having(int column, DoublePredicate test) {}

  Question(QueryContext context, AnalyticsQuery query) {
    this.query = query;
    rules = context.rules();
    Limit.GROUP_BY.check(query.groupBy().size());
    Stream.of(query.metrics(), query.having(), query.orderBy())
        .forEach(list -> Limit.METRICS.check(list.size()));
    if (query.metrics().isEmpty()) {
      throw invalid(
          "The list of metrics is empty. Name one, or leave it out for events and visitors.");
    }
    zone = context.zone(query.zone());
    range = TimeParser.range(query.time(), query.now(), zone);
    compared = query.compare().isBlank() ? null : ComparedRange.of(query, range, zone);
    interval = query.interval().isBlank() ? null : Interval.parse(query.interval());
    groupBy = query.groupBy().stream().map(DimensionNames::require).distinct().toList();
    filter = Criteria.parse(query.filter(), context.limits());
    segments = new Segments(context, query.segments());
    formulas =
        new Formulas(
            new MetricKeys(
                MetricKeys.event(query.event()),
                Criterion.always(),
                dimensions().collect(Collectors.toSet())),
            context.limits());
    query.metrics().stream()
        .map(Formulas::expand)
        .flatMap(List::stream)
        .forEach(key -> optionalColumn(key).ifPresent(column -> shown.put(key, column)));
    having = query.having().stream().map(this::having).toList();
    order = order();
    required =
        query.has(AnalyticsQuery.Option.ONLY_ROWS_WITH_BASE_EVENT)
            ? new Subject(query.event(), Criterion.always())
            : null;
    if (required != null) {
      column(new Metric.Aggregate(required, Figure.EVENTS, ""));
    }
    Limit.READS.check(leavesBySubject().size());
  }

  Map<Subject, List<Metric.Aggregate>> leavesBySubject() {
    return leaves()
        .collect(
            Collectors.groupingBy(
                Metric.Aggregate::subject, LinkedHashMap::new, Collectors.toList()));
  }

  /** Whether some total is the sum of all rows. */
  boolean addsUpRows() {
    return columns.stream()
        .flatMap(Metric::parts)
        .anyMatch(part -> part instanceof Window window && window.addsUpRows());
  }

  private Stream<Metric.Aggregate> leaves() {
    return columns.stream().flatMap(Metric::aggregates);
  }

  /** For the rows. */
  Timeline timeline(TimeRange of) {
    return new Timeline(of, zone, interval, withConditions(dimensions()));
  }

  Timeline timelineOfTotals(TimeRange of) {
    return new Timeline(of, zone, null, withConditions(filter.dimensions()));
  }

  private List<String> withConditions(Stream<String> dimensions) {
    return Stream.concat(dimensions, leaves().flatMap(leaf -> leaf.subject().where().dimensions()))
        .toList();
  }

  private Stream<String> dimensions() {
    return Stream.concat(groupBy.stream(), filter.dimensions());
  }

  private OptionalInt optionalColumn(String key) {
    boolean omitted =
        query.has(AnalyticsQuery.Option.OMIT_INAPPLICABLE_METRICS)
            && obstacle(formulas.parse(key)).isPresent();
    return omitted ? OptionalInt.empty() : OptionalInt.of(column(key));
  }

  private int column(String key) {
    Metric metric = formulas.parse(key);
    if (interval == null && metric.parts().anyMatch(Window.class::isInstance)) {
      throw invalid(
          "The metric %s compares buckets, so the query needs an interval."
              .formatted(Text.quoted(key)));
    }
    obstacle(metric)
        .ifPresent(
            dimension -> {
              throw invalid(
                  ("The metric %s cannot be grouped or filtered by %s. Session metrics take only a"
                          + " session's dimensions, such as entry_page, source and country; entrances"
                          + " and exits also page and hostname; bots only their own and the page's. To"
                          + " pick sessions by what happened in them, use a segment.")
                      .formatted(Text.quoted(key), Text.quoted(dimension)));
            });
    return column(metric);
  }

  private int column(Metric metric) {
    if (!columns.contains(metric)) {
      columns.add(metric);
      Limit.AGGREGATES.check(leaves().count());
    }
    return columns.indexOf(metric);
  }

  /** A dimension of the query that the metric knows nothing of. */
  private Optional<String> obstacle(Metric metric) {
    return metric
        .aggregates()
        .flatMap(
            leaf ->
                Stream.concat(dimensions(), leaf.subject().where().dimensions())
                    .filter(DimensionNames::isStored)
                    .filter(name -> !knows(leaf, name)))
        .findFirst();
  }

  private boolean knows(Metric.Aggregate leaf, String dimension) {
    if (leaf.subject().event().equals(Hit.BOT)) {
      return Dimensions.OF_BOT.contains(dimension) || Dimensions.OF_PAGE.contains(dimension);
    }
    Subject subject = leaf.subject();
    if (subject.ignored().contains(dimension)
        || (subject.isOfSessions() && Dimensions.OF_STACK.contains(dimension))) {
      return true;
    }
    Contribution.Kind kind = leaf.kind();
    return kind == Contribution.Kind.EVENT
        || (Dimensions.isCustom(dimension)
            ? rules.sessionDimensions().contains(dimension)
            : kind.knows(dimension));
  }

  private Having having(String text) {
    Limit.KEY_LENGTH.check(text.length());
    Matcher parts = HAVING.matcher(text);
    Double bound = parts.matches() ? Doubles.tryParse(parts.group(3).strip()) : null;
    if (bound == null || !Double.isFinite(bound)) {
      throw invalid(
          "%s cannot be read in having. Write a metric, one of > >= < <= == !=, and a number."
              .formatted(Text.quoted(text)));
    }
    double number = bound;
    DoublePredicate test =
        switch (parts.group(2)) {
          case ">" -> value -> value > number;
          case ">=" -> value -> value >= number;
          case "<" -> value -> value < number;
          case "<=" -> value -> value <= number;
          case "==" -> value -> value == number;
          default -> value -> value != number;
        };
    return new Having(column(parts.group(1).strip()), test);
  }

  private Order order() {
    List<Order.Key> keys =
        new ArrayList<>(query.orderBy().stream().flatMap(key -> orderKey(key).stream()).toList());
    if (keys.isEmpty() && interval != null) {
      keys.add(Order.byBucket(false));
    }
    if (!shown.isEmpty() && (keys.isEmpty() || query.limitPerBucket() != null)) {
      keys.add(Order.byMetric(0, columns.get(0), true));
    }
    return new Order(keys, groupBy.size());
  }

  private Optional<Order.Key> orderKey(String text) {
    boolean descending = text.startsWith("-");
    String key = descending ? text.substring(1) : text;
    if (key.equals("bucket")) {
      return Optional.of(Order.byBucket(descending));
    }
    Optional<String> dimension = DimensionNames.find(key);
    if (dimension.isEmpty()) {
      return optionalColumn(key).stream()
          .mapToObj(column -> Order.byMetric(column, columns.get(column), descending))
          .findFirst();
    }
    if (!groupBy.contains(dimension.get())) {
      throw invalid(
          "Rows cannot be ordered by %s unless it is in group_by.".formatted(Text.quoted(key)));
    }
    return Optional.of(Order.byDimension(groupBy.indexOf(dimension.get()), descending));
  }

  private static Problem invalid(String message) {
    return new Problem(Problem.Code.INVALID_REQUEST, message);
  }
}
