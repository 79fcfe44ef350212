package dev.stackroll.search.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.List;

/**
 * One combination of the few fields by which a stack's rollup rows are divided, so that a filter on
 * them needs no raw events.
 *
 * @param values for each of the {@link #COLUMNS}, what the index holds in it, which may be nothing
 */
public record Facet(List<List<String>> values) {
  public static final List<Column> COLUMNS =
      List.of(
          EventColumns.TYPE, EventColumns.ENVIRONMENT, EventColumns.LEVEL, EventColumns.RELEASE);

  /** An id has to differ only from those of the same stack's other facets. */
  public long id() {
    Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
    for (List<String> ofColumn : values) {
      hasher.putInt(ofColumn.size());
      ofColumn.forEach(value -> hasher.putInt(value.length()).putString(value, UTF_8));
    }
    return hasher.hash().asLong();
  }

  List<String> valuesOf(Column column) {
    return values.get(COLUMNS.indexOf(column));
  }
}
