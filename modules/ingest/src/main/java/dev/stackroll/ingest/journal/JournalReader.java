package dev.stackroll.ingest.journal;

import com.google.common.math.LongMath;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a worker's lanes in batches of bounded size. Each lane's share of a batch follows its
 * backlog, so a batch's events arrived at about the same time, and add to few rollup rows.
 */
public final class JournalReader {
  /** A bulk request gains little from being larger than this. */
  public static final int BATCH_RECORDS = 2_000;

  /** A row is read if the rows before it leave any room, so a batch is never empty. */
  private static final String READ =
      """
      SELECT lane, first_position, record_count, format, raw_bytes, records FROM (
        SELECT journal.*, turn, sum(raw_bytes) OVER so_far AS running_bytes,
          sum(record_count) OVER so_far AS running_records
        FROM unnest($1::integer[], $2::bigint[], $3::bigint[])
          WITH ORDINALITY AS span (lane, after, through, turn)
        JOIN journal ON journal.lane = ANY(ARRAY[span.lane])
          AND first_position > after AND first_position <= through
        WINDOW so_far AS (ORDER BY turn, first_position)
      ) AS candidates
      WHERE running_bytes - raw_bytes < $4 AND running_records - record_count < %d
      ORDER BY turn, first_position
      """
          .formatted(BATCH_RECORDS);

  private record Span(int lane, long after, long through) {}

  private final Database database;
  private final long batchBytes;
  private int nextLane;

  public JournalReader(Database database, long batchBytes) {
    this.database = database;
    this.batchBytes = batchBytes;
  }

  /**
   * Reads the first rows between two positions of each lane, with no gaps. Both positions must be
   * at the end of a row, and some lane must have a row between them.
   */
  public Future<List<JournalRow>> read(long[] after, long[] through) {
    List<Span> spans = plan(after, through);
    Tuple arguments =
        ColumnArrays.of(spans)
            .integer(Span::lane)
            .bigint(Span::after)
            .bigint(Span::through)
            .tuple()
            .addLong(batchBytes);
    long[] start = after.clone();
    return database
        .query(READ, arguments, JournalReader::row)
        .map(
            rows -> {
              requireUnbroken(start, rows);
              nextLane = (rows.get(rows.size() - 1).lane() + 1) % WriteRouting.LANES;
              return rows;
            });
  }

  private List<Span> plan(long[] after, long[] through) {
    long[] waiting = new long[WriteRouting.LANES];
    Arrays.setAll(waiting, lane -> Math.max(0, through[lane] - after[lane]));
    long backlog = Math.max(BATCH_RECORDS, Arrays.stream(waiting).sum());
    List<Span> spans = new ArrayList<>();
    for (int turn = 0; turn < WriteRouting.LANES; turn++) {
      int lane = (nextLane + turn) % WriteRouting.LANES;
      long share = LongMath.divide(waiting[lane] * BATCH_RECORDS, backlog, RoundingMode.CEILING);
      if (share > 0) {
        spans.add(new Span(lane, after[lane], after[lane] + share));
      }
    }
    return spans;
  }

  private static JournalRow row(Row row) {
    return new JournalRow(
        row.getInteger("lane"),
        row.getLong("first_position"),
        row.getInteger("record_count"),
        row.getInteger("format"),
        row.getInteger("raw_bytes"),
        row.getBuffer("records").getBytes());
  }

  private static void requireUnbroken(long[] reached, List<JournalRow> rows) {
    boolean unbroken = !rows.isEmpty();
    for (JournalRow row : rows) {
      unbroken &= row.firstPosition() == reached[row.lane()] + 1;
      reached[row.lane()] = row.lastPosition();
    }
    if (!unbroken) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Rows are missing from the journal. If two servers share the database, stop one.");
    }
  }
}
