package dev.stackroll.analytics.query.rollup;

import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.rollup.blocks.BlockCursor;
import dev.stackroll.rollup.blocks.BlockKey;
import java.util.List;

/** The event that a query asks for, under the names that its rows may have. */
final class QueriedEvent {
  private final List<String> names;
  private final boolean isAnyStacked;

  QueriedEvent(String name) {
    names = List.copyOf(Text.accentForms(name));
    isAnyStacked = name.equals(RollupDefinition.ANY_STACKED);
  }

  String[] inBlockKeys() {
    return names.stream().map(BlockKey::eventOf).distinct().toArray(String[]::new);
  }

  /** The row must be from a block with one of those keys. */
  boolean isOf(BlockCursor row) {
    return isAnyStacked || names.contains(row.event());
  }

  boolean hasOneName() {
    return !isAnyStacked && names.size() == 1;
  }
}
