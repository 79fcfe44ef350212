package dev.stackroll.search.condition;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stackroll.model.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Renders conditions in ES|QL, with each group computed into a column of its own.
 *
 * <p>Groups are never nested in brackets. Elasticsearch's parser looks ahead through all that a
 * bracket holds, and caches what it saw for good, so one large filter with brackets exhausts a 2 GB
 * heap.
 */
final class EsqlConditionWriter implements Condition.Visitor<String> {
  /** Planning time grows faster than the number of tests, and no time limit interrupts it. */
  private static final int MAX_TESTS = 1_100;

  /** A chain of operators is as deep as it is long, and Elasticsearch refuses a few hundred. */
  private static final int MAX_CHAIN_LENGTH = 32;

  private final EsqlStatement statement;
  private final Map<Condition, String> computed;

  /** The next expression needs these columns. Each name is keyed by the column's definition. */
  private final Map<String, String> pendingColumns = new LinkedHashMap<>();

  /** {@code computed} names the columns that already hold the truth of some parts. */
  EsqlConditionWriter(EsqlStatement statement, Map<Condition, String> computed) {
    this.statement = statement;
    this.computed = computed;
  }

  String expression(Condition condition) {
    requireAffordable(condition);
    String expression =
        computed.containsKey(condition) ? operand(condition) : condition.accept(this);
    writePendingColumns();
    return expression;
  }

  Map<Condition, String> computeColumns(List<Condition> conditions) {
    requireAffordable(new Condition.All(conditions));
    Map<Condition, String> names = Maps.toMap(conditions, each -> computeColumn(each.accept(this)));
    writePendingColumns();
    return names;
  }

  @Override
  public String all(Condition.All all) {
    return all.parts().isEmpty() ? "true" : chain(" AND ", operands(all.parts()));
  }

  @Override
  public String any(Condition.Any any) {
    return any.parts().isEmpty() ? "false" : chain(" OR ", operands(any.parts()));
  }

  @Override
  public String not(Condition.Not not) {
    return "NOT " + operand(not.inner());
  }

  @Override
  public String test(Condition.Test test) {
    return test.check().accept(new EsqlCheckWriter(test.column(), this));
  }

  String bind(Object value) {
    return statement.bind(value);
  }

  /** Names the value of an expression, which is computed once however often it is asked for. */
  String computeColumn(String expression) {
    return pendingColumns.computeIfAbsent(expression, unnamed -> statement.newScratchColumn());
  }

  String chain(String operator, List<String> operands) {
    if (operands.size() <= MAX_CHAIN_LENGTH) {
      return String.join(operator, operands);
    }
    return chain(
        operator,
        Lists.partition(operands, MAX_CHAIN_LENGTH).stream()
            .map(some -> computeColumn(chain(operator, some)))
            .toList());
  }

  private List<String> operands(List<Condition> parts) {
    return parts.stream().map(this::operand).toList();
  }

  private String operand(Condition condition) {
    String known = computed.get(condition);
    if (known != null) {
      return known;
    }
    String expression = condition.accept(this);
    return condition instanceof Condition.Test ? expression : computeColumn(expression);
  }

  private void writePendingColumns() {
    if (!pendingColumns.isEmpty()) {
      statement.pipe(
          "EVAL %s",
          pendingColumns.entrySet().stream()
              .map(column -> column.getValue() + " = " + column.getKey())
              .collect(joining(", ")));
      pendingColumns.clear();
    }
  }

  private static void requireAffordable(Condition condition) {
    if (condition.tests().count() > MAX_TESTS) {
      throw new Problem(
          Problem.Code.INVALID_FILTER,
          ("The filter needs more than %,d tests of each row where it is deeply nested or has a"
                  + " stack field under OR. A term with no field makes twelve, so name a field in"
                  + " each.")
              .formatted(MAX_TESTS));
    }
  }
}
