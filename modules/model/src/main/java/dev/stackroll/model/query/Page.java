package dev.stackroll.model.query;

import java.util.List;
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

  public <U> Page<U> withRows(List<U> otherRows) {
    return new Page<>(otherRows, previous, next, total);
  }

  public Page<T> withTotal(@Nullable Long otherTotal) {
    return new Page<>(rows, previous, next, otherTotal);
  }
}
