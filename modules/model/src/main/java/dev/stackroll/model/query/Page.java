package dev.stackroll.model.query;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param previous the {@code before} cursor of the page before, if there is one
 * @param next the {@code after} cursor of the page after, if there is one
 * @param total the rows of the whole list, if asked for
 */
public record Page<T>(
    List<T> rows, @Nullable String previous, @Nullable String next, @Nullable Long total) {

  /**
   * A page ends with the row that brings it to this size, whatever its limit. So it holds at least
   * one row, however large.
   */
  public static final int MAX_BYTES = 8 << 20;

  public <U> Page<U> withRows(List<U> otherRows) {
    return new Page<>(otherRows, previous, next, total);
  }

  /** Converts each row when it is read, and keeps none of the results. */
  public <U> Page<U> map(Function<T, U> convert) {
    return withRows(Lists.transform(rows, convert::apply));
  }

  public Page<T> withTotal(@Nullable Long otherTotal) {
    return new Page<>(rows, previous, next, otherTotal);
  }
}
