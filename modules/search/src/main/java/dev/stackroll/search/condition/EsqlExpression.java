package dev.stackroll.search.condition;

import java.util.List;
import java.util.Map;

/** Renders a condition as an ES|QL expression that is never null. */
public final class EsqlExpression implements Condition.Visitor<String> {
  private final Parameters parameters;
  private final Map<Condition, String> computed;

  private EsqlExpression(Parameters parameters, Map<Condition, String> computed) {
    this.parameters = parameters;
    this.computed = computed;
  }

  public static String of(Condition condition, Parameters parameters) {
    return of(condition, parameters, Map.of());
  }

  /** {@code computed} names the columns that already hold the truth of some parts. */
  public static String of(
      Condition condition, Parameters parameters, Map<Condition, String> computed) {
    return new EsqlExpression(parameters, computed).render(condition);
  }

  private String render(Condition condition) {
    String column = computed.get(condition);
    return column != null ? column : condition.accept(this);
  }

  @Override
  public String all(Condition.All all) {
    return all.parts().isEmpty() ? "true" : balanced("AND", renderEach(all.parts()));
  }

  @Override
  public String any(Condition.Any any) {
    return any.parts().isEmpty() ? "false" : balanced("OR", renderEach(any.parts()));
  }

  @Override
  public String not(Condition.Not not) {
    return "(NOT " + render(not.inner()) + ")";
  }

  // Without COALESCE, a missing value would make both a test and its negation fail.
  @Override
  public String test(Condition.Test test) {
    return "COALESCE(" + test.check().accept(new EsqlCheck(test.column(), parameters)) + ", false)";
  }

  private List<String> renderEach(List<Condition> parts) {
    return parts.stream().map(this::render).toList();
  }

  /** A plain chain is as deep as it is long, and the engine refuses one past a few hundred. */
  static String balanced(String operator, List<String> operands) {
    if (operands.size() == 1) {
      return operands.get(0);
    }
    int half = operands.size() / 2;
    return "(%s %s %s)"
        .formatted(
            balanced(operator, operands.subList(0, half)),
            operator,
            balanced(operator, operands.subList(half, operands.size())));
  }
}
