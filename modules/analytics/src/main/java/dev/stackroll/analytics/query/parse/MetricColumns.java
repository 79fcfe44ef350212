package dev.stackroll.analytics.query.parse;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.NamedGoals;
import dev.stackroll.analytics.query.model.RollupFigure;
import dev.stackroll.analytics.query.model.WindowMetric;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.rollup.measures.HitContribution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Collects the metrics that a query shows, tests or orders by, each as one numbered column. It
 * refuses a metric that cannot be broken down by the query's dimensions.
 */
final class MetricColumns {
  private final AnalyticsQuery request;
  private final List<String> queryDimensions;
  private final AnalyticsRules rules;
  private final FormulaParser parser;
  private final List<Metric> columns = new ArrayList<>();

  MetricColumns(
      AnalyticsQuery request,
      List<String> queryDimensions,
      AnalyticsRules rules,
      FilterRules filterRules,
      NamedGoals goals) {
    this.request = request;
    this.queryDimensions = queryDimensions;
    this.rules = rules;
    String baseEvent = MetricKeyParser.requireEventName(request.event());
    var keys =
        new MetricKeyParser(
            baseEvent, DimensionFilter.always(), Set.copyOf(queryDimensions), goals);
    parser = new FormulaParser(keys, filterRules);
  }

  Map<String, Integer> addShownMetrics() {
    Map<String, Integer> columnByKey = new LinkedHashMap<>();
    request.metrics().stream()
        .flatMap(key -> FormulaParser.expand(key).stream())
        .forEach(key -> addUnlessOmitted(key).ifPresent(column -> columnByKey.put(key, column)));
    return columnByKey;
  }

  MetricSubject addBaseEvent() {
    MetricSubject subject = parser.keys().subject(request.event());
    add(new Metric.Aggregate(subject, RollupFigure.EVENTS, ""));
    return subject;
  }

  Optional<Integer> addUnlessOmitted(String key) {
    boolean omitted =
        request.has(AnalyticsQuery.Option.OMIT_INAPPLICABLE_METRICS)
            && unsupportedDimension(parser.parse(key)).isPresent();
    return omitted ? Optional.empty() : Optional.of(add(key));
  }

  int add(String key) {
    Metric metric = parser.parse(key);
    if (request.interval().isBlank() && metric.parts().anyMatch(WindowMetric.class::isInstance)) {
      throw invalid(
          "The metric %s compares buckets, so the query needs an interval.", Text.quoted(key));
    }
    Optional<String> unsupported = unsupportedDimension(metric);
    if (unsupported.isPresent()) {
      throw invalid(
          "The metric %s cannot be grouped or filtered by %s. Session metrics take only a"
              + " session's dimensions, such as entry_page, source and country; entrances"
              + " and exits also page and hostname; bots only their own and the page's. To"
              + " pick sessions by what happened in them, use a segment.",
          Text.quoted(key), Text.quoted(unsupported.get()));
    }
    return add(metric);
  }

  private int add(Metric metric) {
    if (!columns.contains(metric)) {
      columns.add(metric);
      QueryCostLimit.AGGREGATES.check(aggregates().count());
    }
    return columns.indexOf(metric);
  }

  Metric get(int column) {
    return columns.get(column);
  }

  List<Metric> finish() {
    QueryCostLimit.READS.check(
        aggregates().map(each -> each.subject().withoutRole()).distinct().count());
    return List.copyOf(columns);
  }

  private Stream<Metric.Aggregate> aggregates() {
    return columns.stream().flatMap(Metric::aggregates);
  }

  private Optional<String> unsupportedDimension(Metric metric) {
    return metric.aggregates().flatMap(this::unsupportedDimensions).findFirst();
  }

  private Stream<String> unsupportedDimensions(Metric.Aggregate aggregate) {
    return Stream.concat(queryDimensions.stream(), aggregate.subject().where().dimensions())
        .filter(name -> DimensionNames.isStored(name) && !supports(aggregate, name));
  }

  private boolean supports(Metric.Aggregate aggregate, String dimension) {
    MetricSubject subject = aggregate.subject();
    if (subject.event().equals(Hit.BOT)) {
      return Dimensions.OF_BOT.contains(dimension) || Dimensions.OF_PAGE.contains(dimension);
    }
    if (subject.ignoredDimensions().contains(dimension)
        || (subject.isOfSessions() && Dimensions.OF_STACK.contains(dimension))) {
      return true;
    }
    HitContribution.Kind kind = aggregate.kind();
    return kind == HitContribution.Kind.EVENT
        || (Dimensions.isCustom(dimension)
            ? rules.sessionDimensions().contains(dimension)
            : kind.knows(dimension));
  }
}
