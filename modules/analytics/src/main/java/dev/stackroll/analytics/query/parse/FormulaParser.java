package dev.stackroll.analytics.query.parse;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.WindowMetric;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Parses a metric's key, which may hold functions such as {@code div(a, b)}, into a metric. */
record FormulaParser(MetricKeyParser keys, FilterRules filterRules) {
  private static final String HISTOGRAM = "histogram";
  private static final int MAX_WINDOW_BUCKETS = 10_000;
  private static final Metric PERCENT = new Metric.Constant(100);

  /** Replaces a histogram with the keys of its bins. Any other key stands for itself. */
  static List<String> expand(String key) {
    FormulaTerm term = FormulaTerm.parse(key);
    if (term.form() != FormulaTerm.Form.CALL || !term.text().equals(HISTOGRAM)) {
      return List.of(key);
    }
    List<FormulaTerm> arguments =
        arguments(term, 3, Integer.MAX_VALUE, "a value and at least two edges");
    QueryCostLimit.BINS.check(arguments.size() - 2L);
    List<String> words = arguments.stream().map(FormulaParser::word).toList();
    return IntStream.range(2, words.size())
        .mapToObj(
            edge ->
                "count_between(%s,%s,%s)"
                    .formatted(words.get(0), words.get(edge - 1), words.get(edge)))
        .toList();
  }

  Metric parse(String key) {
    return metric(FormulaTerm.parse(key));
  }

  private Metric metric(FormulaTerm term) {
    if (term.form() == FormulaTerm.Form.CALL) {
      return call(term);
    }
    Double constant = Doubles.tryParse(word(term));
    return constant != null && Double.isFinite(constant)
        ? new Metric.Constant(constant)
        : keys.parse(term.text());
  }

  private Metric call(FormulaTerm call) {
    String name = call.text().toUpperCase(Locale.ROOT);
    return switch (call.text()) {
      case "add", "sub", "mul", "div" -> {
        List<FormulaTerm> both = arguments(call, 2, 2, "two metrics or numbers");
        yield new Metric.Formula(
            Metric.Operator.valueOf(name), metric(both.get(0)), metric(both.get(1)));
      }
      case "percent" -> new Metric.Formula(Metric.Operator.MUL, onlyArgument(call), PERCENT);
      case "where" ->
          where(arguments(call, 2, Integer.MAX_VALUE, "a metric and filters in quotes"));
      case "rate" -> rate(arguments(call, 1, 2, "a metric, and perhaps seconds"));
      case "count_between" -> countBetween(arguments(call, 3, 3, "a value and two numbers"));
      case "cumulative", "diff", "increase" ->
          new WindowMetric(WindowMetric.Kind.valueOf(name), onlyArgument(call), 1);
      case "lag", "lead" ->
          window(name, arguments(call, 1, 2, "a metric, and perhaps a number of buckets"));
      case "moving_avg" -> window(name, arguments(call, 2, 2, "a metric and a number of buckets"));
      case HISTOGRAM ->
          throw invalid(
              "A histogram is a list of metrics, and can stand only by itself in metrics. Use"
                  + " count_between for one bin.");
      default ->
          throw invalid(
              "There is no function %s. Use add, sub, mul, div, percent, where, rate,"
                  + " count_between, histogram, cumulative, moving_avg, lag, lead, diff or"
                  + " increase.",
              Text.quoted(call.text()));
    };
  }

  private Metric onlyArgument(FormulaTerm call) {
    return metric(arguments(call, 1, 1, "one metric").get(0));
  }

  private Metric where(List<FormulaTerm> arguments) {
    MetricKeyParser narrowed = keys;
    for (FormulaTerm filter : arguments.subList(1, arguments.size())) {
      if (filter.form() != FormulaTerm.Form.QUOTED) {
        throw invalid("Put the filter %s in quotes.", Text.quoted(filter.text()));
      }
      narrowed = narrowed.narrowed(DimensionFilterParser.parse(filter.text(), filterRules));
    }
    return new FormulaParser(narrowed, filterRules).metric(arguments.get(0));
  }

  private Metric rate(List<FormulaTerm> arguments) {
    double seconds = arguments.size() == 1 ? 1 : number(arguments.get(1));
    if (seconds <= 0 || Double.isInfinite(seconds)) {
      throw invalid("The seconds of a rate must be a number above 0.");
    }
    return new Metric.Rate(metric(arguments.get(0)), seconds);
  }

  private Metric countBetween(List<FormulaTerm> arguments) {
    double low = number(arguments.get(1));
    double high = number(arguments.get(2));
    if (low >= high) {
      throw invalid(
          "The edges of a bin must rise, and %s is not below %s.",
          word(arguments.get(1)), word(arguments.get(2)));
    }
    return keys.ofValue(new RawStatistic.CountBetween(low, high), word(arguments.get(0)));
  }

  private Metric window(String kind, List<FormulaTerm> arguments) {
    Integer span =
        arguments.size() == 1 ? Integer.valueOf(1) : Ints.tryParse(word(arguments.get(1)));
    if (span == null || span < 1 || span > MAX_WINDOW_BUCKETS) {
      throw invalid("A window spans a whole number of buckets, from 1 to %d.", MAX_WINDOW_BUCKETS);
    }
    return new WindowMetric(WindowMetric.Kind.valueOf(kind), metric(arguments.get(0)), span);
  }

  private static List<FormulaTerm> arguments(FormulaTerm call, int least, int most, String wanted) {
    if (call.arguments().size() < least || call.arguments().size() > most) {
      throw invalid("The function %s takes %s.", call.text(), wanted);
    }
    return call.arguments();
  }

  private static double number(FormulaTerm term) {
    Double number = Doubles.tryParse(word(term));
    if (number == null || number.isNaN()) {
      throw invalid("%s is not a number.", Text.quoted(term.text()));
    }
    return number;
  }

  private static String word(FormulaTerm term) {
    if (term.form() != FormulaTerm.Form.WORD) {
      throw invalid(
          "%s must be a plain name or number, with no quotes or brackets.",
          Text.quoted(term.text()));
    }
    return term.text();
  }
}
