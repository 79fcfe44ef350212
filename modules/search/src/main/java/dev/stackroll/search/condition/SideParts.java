package dev.stackroll.search.condition;

import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Finds the largest parts of a condition that read only one side of the join. Those in the same
 * list are drawn together into one part.
 */
public record SideParts(Column.Side side) {
  public List<Condition> in(Condition condition) {
    Set<Condition> found = new LinkedHashSet<>();
    replace(
        condition,
        part -> {
          found.add(part);
          return part;
        });
    return List.copyOf(found);
  }

  public Condition replace(Condition condition, UnaryOperator<Condition> replacement) {
    if (condition.tests().noneMatch(test -> test.column().side() == side)) {
      return condition;
    }
    if (condition.readsOnly(side)) {
      return replacement.apply(condition);
    }
    if (condition instanceof Condition.Not not) {
      return new Condition.Not(replace(not.inner(), replacement));
    }
    return condition instanceof Condition.Any any
        ? new Condition.Any(replaceInEach(any.parts(), Condition::any, replacement))
        : new Condition.All(replaceInEach(condition.conjuncts(), Condition::all, replacement));
  }

  private List<Condition> replaceInEach(
      List<Condition> parts,
      Function<List<Condition>, Condition> combine,
      UnaryOperator<Condition> replacement) {
    List<Condition> ofSide = new ArrayList<>();
    List<Condition> others = new ArrayList<>();
    parts.forEach(part -> (part.readsOnly(side) ? ofSide : others).add(part));
    if (!ofSide.isEmpty()) {
      others.add(combine.apply(ofSide));
    }
    return others.stream().map(part -> replace(part, replacement)).toList();
  }
}
