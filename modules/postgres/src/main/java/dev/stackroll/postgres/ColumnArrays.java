package dev.stackroll.postgres;

import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns many rows into one array parameter per column, for a bulk statement's {@code unnest}. */
public final class ColumnArrays<T> {

  public interface Cell<T, V> {
    @Nullable V of(T row);
  }

  private final Collection<T> rows;
  private final Tuple tuple = Tuple.tuple();

  private ColumnArrays(Collection<T> rows) {
    this.rows = rows;
  }

  public static <T> ColumnArrays<T> of(Collection<T> rows) {
    return new ColumnArrays<>(rows);
  }

  public ColumnArrays<T> text(Cell<T, String> cell) {
    return add(cell, String[]::new);
  }

  public ColumnArrays<T> integer(Cell<T, Integer> cell) {
    return add(cell, Integer[]::new);
  }

  public ColumnArrays<T> bigint(Cell<T, Long> cell) {
    return add(cell, Long[]::new);
  }

  public ColumnArrays<T> uuid(Cell<T, UUID> cell) {
    return add(cell, UUID[]::new);
  }

  public ColumnArrays<T> time(Cell<T, Instant> cell) {
    return add(row -> Sql.optionalTime(cell.of(row)), OffsetDateTime[]::new);
  }

  public ColumnArrays<T> bytes(Cell<T, byte[]> cell) {
    return add(
        row -> {
          byte[] bytes = cell.of(row);
          return bytes == null ? null : Buffer.buffer(bytes);
        },
        Buffer[]::new);
  }

  /** Gives the arrays in the order in which they were added. The caller may append parameters. */
  public Tuple tuple() {
    return tuple;
  }

  private <V> ColumnArrays<T> add(Cell<T, V> cell, IntFunction<V[]> array) {
    tuple.addValue(rows.stream().map(cell::of).toArray(array));
    return this;
  }
}
