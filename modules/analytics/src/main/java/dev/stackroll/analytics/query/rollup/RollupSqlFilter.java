package dev.stackroll.analytics.query.rollup;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.RollupDefinition;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes a filter in SQL, as a condition that is never null.
 *
 * @param undecidedPasses the outcome of a test that is left to Java. It flips under a NOT, so that
 *     such a test never loses a row.
 */
record RollupSqlFilter(
    RollupDefinition definition, Function<Object, String> bind, boolean undecidedPasses)
    implements DimensionFilter.Visitor<String> {
  static boolean canExpress(DimensionFilter.Test test) {
    return DimensionNames.isStored(test.dimension())
        && (test instanceof DimensionFilter.OneOf
            || (test instanceof DimensionFilter.Like like && like.isWildcard()));
  }

  static String column(RollupDefinition definition, String dimension) {
    return "value" + (definition.dimensions().indexOf(dimension) + 1);
  }

  @Override
  public String all(DimensionFilter.All all) {
    return all.parts().isEmpty() ? "true" : join(all.parts(), " AND ");
  }

  @Override
  public String any(DimensionFilter.Any any) {
    return join(any.parts(), " OR ");
  }

  @Override
  public String not(DimensionFilter.Not not) {
    return "NOT ("
        + not.inner().accept(new RollupSqlFilter(definition, bind, !undecidedPasses))
        + ")";
  }

  @Override
  public String oneOf(DimensionFilter.OneOf oneOf) {
    if (!canExpress(oneOf)) {
      return Boolean.toString(undecidedPasses);
    }
    String column = column(definition, oneOf.dimension());
    String nullTest = oneOf.orMissing() ? "NULL OR" : "NOT NULL AND";
    String values = bind.apply(oneOf.values().toArray(String[]::new));
    return "(%1$s IS %2$s %1$s = ANY(%3$s::text[]))".formatted(column, nullTest, values);
  }

  @Override
  public String like(DimensionFilter.Like like) {
    return canExpress(like)
        ? "(%1$s IS NOT NULL AND %1$s LIKE %2$s::text)"
            .formatted(
                column(definition, like.dimension()),
                bind.apply(Text.storable(likePattern(like.pattern()))))
        : Boolean.toString(undecidedPasses);
  }

  @Override
  public String between(DimensionFilter.Between between) {
    return Boolean.toString(undecidedPasses);
  }

  private String join(List<DimensionFilter> parts, String operator) {
    return parts.stream()
        .map(part -> part.accept(this))
        .collect(Collectors.joining(operator, "(", ")"));
  }

  private static String likePattern(TextPattern pattern) {
    if (pattern instanceof TextPattern.Sequence sequence) {
      return sequence.parts().stream()
          .map(RollupSqlFilter::likePattern)
          .collect(Collectors.joining());
    }
    if (pattern instanceof TextPattern.Literal literal) {
      return "\\" + Character.toString(literal.codePoint());
    }
    return pattern instanceof TextPattern.Repeat ? "%" : "_";
  }
}
