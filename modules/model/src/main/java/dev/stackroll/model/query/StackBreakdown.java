package dev.stackroll.model.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stack's matching events, divided by one field.
 *
 * @param total covers all rows, also those past the limit
 * @param rows the largest first
 */
public record StackBreakdown(long total, long totalRows, List<ValueCount> rows) {
  /** The limit is low, since each row's spelling is read from an event of up to 256 KiB. */
  public static final int MAX_LIMIT = 100;

  public enum By {
    RELEASE,
    ENVIRONMENT,
    BROWSER,
    OS,
    PAGE
  }

  public record Query(ReadSelection selection, By by, int limit) {}

  /**
   * The events with one value.
   *
   * @param value as one of them spells it; null if they have none
   * @param filter a term that finds them among the matching events
   */
  public record ValueCount(@Nullable String value, long total, String filter) {}
}
