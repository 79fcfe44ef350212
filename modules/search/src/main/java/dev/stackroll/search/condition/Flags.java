package dev.stackroll.search.condition;

import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Lets a condition on both events and stacks be tested after the events have been grouped. Each
 * part that reads only events becomes a boolean column, a flag, by which the groups are split. So
 * {@code status:fixed OR level:error} costs a join per group, not one per event.
 */
public final class Flags {
  private final Map<Condition, String> names = new LinkedHashMap<>();
  private final Condition afterJoin;

  public Flags(Condition condition) {
    afterJoin = gather(condition);
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public List<String> names() {
    return List.copyOf(names.values());
  }

  /** The assignments of an {@code EVAL} on events. */
  public List<String> assignments(Parameters parameters) {
    return names.entrySet().stream()
        .map(flag -> flag.getValue() + " = " + EsqlExpression.of(flag.getKey(), parameters))
        .toList();
  }

  /** The whole condition, in terms of flags and stack columns. */
  public String expression(Parameters parameters) {
    return EsqlExpression.of(afterJoin, parameters, names);
  }

  /** Gives the same condition, with the event parts of each list drawn together into one flag. */
  private Condition gather(Condition condition) {
    if (condition.readsOnly(Column.Side.STACK)) {
      return condition;
    }
    if (condition.readsOnly(Column.Side.EVENT)) {
      names.putIfAbsent(condition, "flag" + names.size());
      return condition;
    }
    if (condition instanceof Condition.Not not) {
      return new Condition.Not(gather(not.inner()));
    }
    return condition instanceof Condition.Any any
        ? new Condition.Any(gatherEach(any.parts(), Condition::any))
        : new Condition.All(gatherEach(condition.conjuncts(), Condition::all));
  }

  private List<Condition> gatherEach(
      List<Condition> parts, Function<List<Condition>, Condition> combine) {
    List<Condition> ofEvents = new ArrayList<>();
    List<Condition> regrouped = new ArrayList<>();
    parts.forEach(part -> (part.readsOnly(Column.Side.EVENT) ? ofEvents : regrouped).add(part));
    if (!ofEvents.isEmpty()) {
      regrouped.add(combine.apply(ofEvents));
    }
    return regrouped.stream().map(this::gather).toList();
  }
}
