package dev.stackroll.model.query;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of a list.
 *
 * @param sort a field, with {@code -} in front for descending; blank is the list's default
 * @param limit from 1 to {@link #MAX_LIMIT}
 */
public record ListQuery(
    ReadSelection selection,
    String sort,
    int limit,
    @Nullable String before,
    @Nullable String after,
    Set<Extra> extras) {

  public static final int MAX_LIMIT = 1_000;

  /** These figures are optional, because each costs a query of its own. */
  public enum Extra {
    /** Fills in {@link Page#total}. */
    TOTAL,
    /** Fills in {@link StackWithFigures#projectUsers}. */
    PROJECT_USERS
  }
}
