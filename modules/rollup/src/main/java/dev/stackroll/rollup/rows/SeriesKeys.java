package dev.stackroll.rollup.rows;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Lets a reader that knows a row's values find it by its primary key. */
public final class SeriesKeys {
  private SeriesKeys() {}

  /** The values follow the order of the definition's dimensions. A missing one is null. */
  public static UUID of(List<@Nullable String> values) {
    return new Series(0, 0, "", values).key();
  }
}
