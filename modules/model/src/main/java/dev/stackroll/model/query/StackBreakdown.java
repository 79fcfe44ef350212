package dev.stackroll.model.query;

import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stack's matching events, divided by one field. */
@Schema(name = "StackBreakdown")
public record StackBreakdown(
    @Property("Of all rows, also those past the limit.") long total,
    long totalRows,
    @Property("The largest first.") List<ValueCount> rows) {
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

  /** The events with one value, which is given as one of them spells it. */
  public record ValueCount(
      @Property("Null for the events that have none.") @ShownIfNull @Nullable String value,
      long total,
      @Property("A term that finds these events among the matching ones.") String filter) {}
}
