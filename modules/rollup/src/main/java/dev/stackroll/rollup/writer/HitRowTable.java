package dev.stackroll.rollup.writer;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.Series;
import dev.stackroll.rollup.sketch.VisitorSketch;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes analytics rows to their slices. PostgreSQL adds the sums. Sketches and values are read,
 * merged and written back, which is safe because the transaction locks each row's partition.
 */
final class HitRowTable extends RowTable<HitRow> {
  private static final List<String> SUMS =
      Arrays.stream(SumMeasure.values()).map(SumMeasure::column).toList();

  /** The placeholder is the slice's table. */
  private static final String READ =
      """
      SELECT n, sketch, aggregates
      FROM unnest($1::integer[], $2::text[], $3::timestamptz[], $4::uuid[]) WITH ORDINALITY AS wanted (d, e, b, k, n),
        LATERAL (SELECT * FROM %s WHERE (definition, event, bucket, key) = (d, e, b, k) LIMIT 1) AS stored
      """;

  /** The placeholders are the slice's table, the columns of the sums, and their assignments. */
  private static final String ADD =
      """
      INSERT INTO %s AS stored (definition, event, bucket, key, width, value1, value2, value3, value4,
        visitors, sketch, aggregates, %s)
      SELECT * FROM unnest($1::integer[], $2::text[], $3::timestamptz[], $4::uuid[], $5::integer[],
        $6::text[], $7::text[], $8::text[], $9::text[], $10::bigint[], $11::bytea[], $12::bytea[],
        $13::bigint[], $14::bigint[], $15::bigint[], $16::bigint[], $17::bigint[], $18::bigint[], $19::bigint[])
      ON CONFLICT (definition, event, bucket, key) DO UPDATE SET %s,
        visitors = CASE WHEN excluded.sketch IS NULL THEN stored.visitors ELSE excluded.visitors END,
        sketch = coalesce(excluded.sketch, stored.sketch),
        aggregates = coalesce(excluded.aggregates, stored.aggregates)
      """;

  private static final String ADD_SUMS =
      SUMS.stream()
          .map("%1$s = stored.%1$s + excluded.%1$s"::formatted)
          .collect(Collectors.joining(", "));

  /** A delta with the sketch and values to store. Null leaves the stored ones as they are. */
  private static final class Merged {
    final HitRow delta;
    long visitors;
    byte @Nullable [] sketch;
    byte @Nullable [] aggregates;

    Merged(HitRow delta, @Nullable Row stored) {
      this.delta = delta;
      if (!delta.measures().visitors().isEmpty()) {
        byte[] before = bytes(stored, "sketch");
        VisitorSketch all = before == null ? new VisitorSketch() : VisitorSketch.decode(before);
        all.add(delta.measures().visitors());
        byte[] after = all.encode();
        // Returning visitors change nothing, and a large sketch is costly to write.
        if (!Arrays.equals(before, after)) {
          sketch = after;
          visitors = all.count();
        }
      }
      if (delta.measures().values().size() > 0) {
        byte[] before = bytes(stored, "aggregates");
        ValueSums all = before == null ? new ValueSums() : ValueSums.decode(before);
        all.add(delta.measures().values());
        aggregates = all.encode();
      }
    }

    private static byte @Nullable [] bytes(@Nullable Row stored, String column) {
      Buffer value = stored == null ? null : stored.getBuffer(column);
      return value == null ? null : value.getBytes();
    }
  }

  /** Rows are written slice by slice, and then roughly in the order of the primary key. */
  HitRowTable() {
    super(
        HitRow.class,
        Comparator.comparingLong((HitRow row) -> row.key().series().projectId)
            .thenComparing(row -> row.key().tier())
            .thenComparing(row -> row.key().bucket())
            .thenComparingInt(row -> row.key().series().definition));
  }

  @Override
  Future<Void> add(SqlConnection transaction, List<HitRow> deltas, Instant now) {
    var bySlice = Multimaps.asMap(Multimaps.index(deltas, row -> row.key().slice()));
    Future<Void> added = Future.succeededFuture();
    for (var slice : bySlice.entrySet()) {
      String table = slice.getKey().table();
      added =
          added
              .compose(previous -> merge(transaction, table, slice.getValue()))
              .compose(merged -> write(transaction, table, merged));
    }
    return added;
  }

  private static Future<List<Merged>> merge(
      SqlConnection transaction, String table, List<HitRow> deltas) {
    return Sql.query(
            transaction, READ.formatted(table), keys(deltas, row -> row).tuple(), row -> row)
        .map(
            found -> {
              var stored = Maps.uniqueIndex(found, row -> row.getInteger(0) - 1);
              List<Merged> merged = new ArrayList<>();
              for (HitRow delta : deltas) {
                merged.add(new Merged(delta, stored.get(merged.size())));
              }
              return merged;
            });
  }

  private static Future<Void> write(SqlConnection transaction, String table, List<Merged> rows) {
    ColumnArrays<Merged> columns =
        keys(rows, row -> row.delta).integer(row -> row.delta.key().series().values.size());
    for (int i = 0; i < RollupDefinition.MAX_DIMENSIONS; i++) {
      int place = i;
      columns.text(row -> valueAt(row.delta.key().series(), place));
    }
    columns.bigint(row -> row.visitors).bytes(row -> row.sketch).bytes(row -> row.aggregates);
    for (SumMeasure sum : SumMeasure.values()) {
      columns.bigint(row -> row.delta.measures().get(sum));
    }
    String add = ADD.formatted(table, String.join(", ", SUMS), ADD_SUMS);
    return Sql.execute(transaction, add, columns.tuple());
  }

  private static <T> ColumnArrays<T> keys(List<T> rows, Function<T, HitRow> delta) {
    return ColumnArrays.of(rows)
        .integer(row -> delta.apply(row).key().series().definition)
        .text(row -> delta.apply(row).key().series().event)
        .time(row -> delta.apply(row).key().bucket())
        .uuid(row -> delta.apply(row).key().series().key());
  }

  private static @Nullable String valueAt(Series series, int place) {
    return place < series.values.size() ? series.values.get(place) : null;
  }
}
