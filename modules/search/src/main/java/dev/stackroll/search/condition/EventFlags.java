package dev.stackroll.search.condition;

import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Lets a condition on both events and stacks be tested after the events have been grouped. Each
 * part that reads only events becomes a boolean column, a flag, by which the groups are split. So
 * {@code status:fixed OR level:error} costs a join per group, not one per event.
 */
public final class EventFlags {
  private final EsqlStatement statement;
  private final Set<Condition> eventParts = new LinkedHashSet<>();
  private final Map<Condition, String> columns;
  private final Condition flaggedCondition;

  /** Computes the flags in a statement whose rows are still events. */
  public EventFlags(Condition condition, EsqlStatement statement) {
    this.statement = statement;
    flaggedCondition = extractFlags(condition);
    columns = new EsqlConditionWriter(statement, Map.of()).computeColumns(List.copyOf(eventParts));
  }

  public List<String> columns() {
    return columns.values().stream().distinct().toList();
  }

  /** Keeps the rows that meet the whole condition, once they have been grouped and joined. */
  public EsqlStatement filterJoinedGroups() {
    return statement.pipe(
        "WHERE %s", new EsqlConditionWriter(statement, columns).expression(flaggedCondition));
  }

  /** Gives the same condition, with the event parts of each list drawn together into one flag. */
  private Condition extractFlags(Condition condition) {
    if (condition.readsOnly(Column.Side.STACK)) {
      return condition;
    }
    if (condition.readsOnly(Column.Side.EVENT)) {
      eventParts.add(condition);
      return condition;
    }
    if (condition instanceof Condition.Not not) {
      return new Condition.Not(extractFlags(not.inner()));
    }
    return condition instanceof Condition.Any any
        ? new Condition.Any(extractFlagsOfEach(any.parts(), Condition::any))
        : new Condition.All(extractFlagsOfEach(condition.conjuncts(), Condition::all));
  }

  private List<Condition> extractFlagsOfEach(
      List<Condition> parts, Function<List<Condition>, Condition> combine) {
    List<Condition> ofEvents = new ArrayList<>();
    List<Condition> others = new ArrayList<>();
    parts.forEach(part -> (part.readsOnly(Column.Side.EVENT) ? ofEvents : others).add(part));
    if (!ofEvents.isEmpty()) {
      others.add(combine.apply(ofEvents));
    }
    return others.stream().map(this::extractFlags).toList();
  }
}
