package dev.stackroll.search.condition;

import dev.stackroll.search.schema.Column;
import java.util.List;
import java.util.Map;

/**
 * Lets a condition on both events and stacks be tested after the events have been grouped. Each
 * part that reads only events becomes a boolean column, a flag, by which the groups are split. So
 * {@code status:fixed OR level:error} costs a join per group, not one per event.
 */
public final class EventFlags {
  private final EsqlStatement statement;
  private final Map<Condition, String> columns;
  private final Condition flaggedCondition;

  /** Computes the flags in a statement whose rows are still events. */
  public EventFlags(Condition condition, EsqlStatement statement) {
    this.statement = statement;
    var eventParts = new SideParts(Column.Side.EVENT);
    flaggedCondition = eventParts.replace(condition, part -> part);
    columns = new EsqlConditionWriter(statement, Map.of()).computeColumns(eventParts.in(condition));
  }

  public List<String> columns() {
    return columns.values().stream().distinct().toList();
  }

  /** Keeps the rows that meet the whole condition, once they have been grouped and joined. */
  public EsqlStatement filterJoinedGroups() {
    return statement.pipe(
        "WHERE %s", new EsqlConditionWriter(statement, columns).expression(flaggedCondition));
  }
}
