package dev.stackroll.analytics.query.model;

import com.google.common.primitives.Doubles;
import dev.stackroll.rollup.measures.HitContribution;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of arithmetic whose leaves, the aggregates, are read from the stores. It is worked out for
 * all buckets of a group at once. A figure that has no value is NaN, and one that overflows is
 * infinite.
 */
public sealed interface Metric
    permits Metric.Aggregate, Metric.Constant, Metric.Formula, Metric.Rate, WindowMetric {
  /** Gives one number for each position of the frame. The array must not be changed. */
  double[] evaluate(Frame frame);

  /** Gives the figure where nothing happened: 0 for a count or a sum, and NaN for an average. */
  double withoutEvents();

  default List<Metric> operands() {
    return List.of();
  }

  /** Lists this metric, and all that it is made of. */
  default Stream<Metric> parts() {
    return Stream.concat(Stream.of(this), operands().stream().flatMap(Metric::parts));
  }

  default Stream<Aggregate> aggregates() {
    return parts().filter(Aggregate.class::isInstance).map(Aggregate.class::cast);
  }

  default boolean needsVisitors() {
    return aggregates().anyMatch(aggregate -> aggregate.reading() == RollupFigure.VISITORS);
  }

  /**
   * Lists the aggregates that are read in one currency at a time: those of money, and the counts of
   * the same amounts, so that a sum divided by its count is still the average.
   */
  default Set<Aggregate> aggregatesByCurrency() {
    return aggregates()
        .filter(Aggregate::isMoney)
        .flatMap(
            money ->
                Stream.of(
                    money, new Aggregate(money.subject(), RollupFigure.COUNT, money.valueName())))
        .collect(Collectors.toSet());
  }

  /**
   * The rows that a metric is worked out over: those of one group, or the totals.
   *
   * @param positions rising; they skip the buckets that have no row
   * @param buckets how many the range has
   * @param sumOfRows null unless these are the totals
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Frame(
      int[] positions,
      int buckets,
      Function<Aggregate, double[]> aggregates,
      IntToDoubleFunction secondsAt,
      @Nullable ToDoubleFunction<Metric> sumOfRows) {
    /** Works out each row from its index. */
    double[] mapRows(IntToDoubleFunction row) {
      double[] numbers = new double[positions.length];
      // Adding zero turns -0.0 into 0.0.
      Arrays.setAll(numbers, index -> row.applyAsDouble(index) + 0.0);
      return numbers;
    }
  }

  /** Takes an aggregate's number from a cell. */
  sealed interface Reading permits RollupFigure, RawStatistic {
    /**
     * Returns NaN where there is no data, which a fill may then replace.
     *
     * @param currency null to read all currencies together
     */
    double of(ResultCell cell, String valueName, @Nullable String currency);

    /** Says whether no events mean 0, as they do for a count but not for an average. */
    boolean isAmount();
  }

  /** A leaf of the tree. The value's name is empty unless the reading is a figure of a value. */
  record Aggregate(MetricSubject subject, Reading reading, String valueName) implements Metric {
    @Override
    public double[] evaluate(Frame frame) {
      return frame.aggregates().apply(this);
    }

    @Override
    public double withoutEvents() {
      return reading.isAmount() ? 0 : Double.NaN;
    }

    /**
     * A caller who picks one currency in {@code where} may convert it, so that is a plain number.
     */
    public boolean isMoney() {
      SampleSource sampled = subject.sampleSource();
      boolean readsMoney =
          sampled == null
              ? !valueName.isEmpty()
                  && reading != RollupFigure.COUNT
                  && MoneyNames.isMoney(valueName)
              : sampled.isMoney();
      return readsMoney && !subject.picksOneCurrency();
    }

    /** The kind limits the dimensions that the aggregate can be broken down by. */
    public HitContribution.Kind kind() {
      if (subject.isOfSessions()) {
        return HitContribution.Kind.SESSION;
      }
      return reading instanceof RollupFigure figure ? figure.kind : HitContribution.Kind.EVENT;
    }
  }

  record Constant(double number) implements Metric {
    @Override
    public double[] evaluate(Frame frame) {
      return frame.mapRows(row -> number);
    }

    @Override
    public double withoutEvents() {
      return number;
    }
  }

  enum Operator {
    ADD,
    SUB,
    MUL,
    DIV,
    /** A quotient that is kept between 0 and 1. */
    SHARE;

    public double apply(double left, double right) {
      return switch (this) {
        case ADD -> left + right;
        case SUB -> left - right;
        case MUL -> left * right;
        case DIV -> right == 0 ? Double.NaN : left / right;
        case SHARE -> Doubles.constrainToRange(DIV.apply(left, right), 0, 1);
      };
    }
  }

  record Formula(Operator operator, Metric left, Metric right) implements Metric {
    @Override
    public double[] evaluate(Frame frame) {
      double[] lefts = left.evaluate(frame);
      double[] rights = right.evaluate(frame);
      return frame.mapRows(row -> operator.apply(lefts[row], rights[row]));
    }

    @Override
    public double withoutEvents() {
      return operator.apply(left.withoutEvents(), right.withoutEvents());
    }

    @Override
    public List<Metric> operands() {
      return List.of(left, right);
    }
  }

  /**
   * The inner metric per so many seconds. Only seconds that are in the range and have passed count.
   */
  record Rate(Metric inner, double seconds) implements Metric {
    @Override
    public double[] evaluate(Frame frame) {
      double[] amounts = inner.evaluate(frame);
      return frame.mapRows(
          row ->
              Operator.DIV.apply(
                  amounts[row], frame.secondsAt().applyAsDouble(frame.positions()[row]) / seconds));
    }

    @Override
    public double withoutEvents() {
      return inner.withoutEvents() == 0 ? 0 : Double.NaN;
    }

    @Override
    public List<Metric> operands() {
      return List.of(inner);
    }
  }
}
