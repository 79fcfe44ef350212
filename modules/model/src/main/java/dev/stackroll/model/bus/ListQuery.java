package dev.stackroll.model.bus;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param sort a field, with {@code -} in front for descending; blank is the list's default
 * @param limit from 1 to {@link #MAX_LIMIT}
 */
public record ListQuery(
    Selection selection,
    String sort,
    int limit,
    @Nullable String before,
    @Nullable String after,
    Set<Extra> extras) {

  public static final int MAX_LIMIT = 1_000;

  /** Figures that each cost a query of their own. */
  public enum Extra {
    /** {@link Page#total}. */
    TOTAL,
    /** {@link StackRollup#projectUsers}. */
    PROJECT_USERS
  }
}
