package dev.stackroll.ingest.deadletter;

import dev.stackroll.ingest.indexing.IndexingBulk.Refused;
import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.ingest.journal.JournalRecordCodec;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.Text;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.search.hits.HitDocument;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns refused events into rows of the table {@code dead_letters}. */
final class DeadLetterRows {
  /**
   * A batch that is indexed again after a crash brings the same letters again. The stacks' rollups
   * count these events and the index lacks them, so each also records a gap in the rollups.
   */
  static final String ADD =
      """
      WITH gaps AS (
        INSERT INTO rollup_gaps (project_id, since, until, affects)
        SELECT project, hour, hour + interval '1 hour', 'every_figure'
        FROM unnest($3::bigint[], $7::integer[], $8::timestamptz[]) AS letter (project, stacked, date),
          date_trunc('hour', date, 'UTC') AS hour
        WHERE stacked = 1
        ON CONFLICT DO NOTHING)
      INSERT INTO dead_letters (event_id, reason, project_id, record, visitor, hit, stacked,
        occurred_at, arrived_at, user_identity, failed_at, format)
      SELECT *, $11::timestamptz, $12::integer
      FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bytea[], $5::bigint[], $6::bytea[],
        $7::integer[]::boolean[], $8::timestamptz[], $9::timestamptz[], $10::text[])
      ON CONFLICT (event_id) DO UPDATE SET reason = excluded.reason, failed_at = excluded.failed_at
      """;

  /** This adds no letter, because one that a replay read may have been erased meanwhile. */
  static final String UPDATE_REASON =
      """
      UPDATE dead_letters SET reason = again.reason, failed_at = $3
      FROM unnest($1::text[], $2::text[]) AS again (event_id, reason)
      WHERE dead_letters.event_id = ANY(ARRAY[again.event_id])
      """;

  private static final int MAX_REASON_CHARS = 2_000;

  private DeadLetterRows() {}

  /** This parses each event, so call it off the event loop. */
  static Tuple toAdd(List<Refused> letters, Instant now) {
    return withReasons(letters)
        .bigint(letter -> letter.record().projectId())
        .bytes(letter -> JournalRecordCodec.encode(letter.record()))
        .bigint(
            letter ->
                letter.hit() == null ? letter.record().visitor().hash() : letter.hit().visitor())
        .bytes(letter -> letter.hit() == null ? null : HitDocument.of(letter.hit()))
        .integer(letter -> letter.record().stackId() == null ? 0 : 1)
        .time(DeadLetterRows::date)
        // The index keeps milliseconds, and an erasure must draw the same line in both.
        .time(letter -> letter.record().arrival().truncatedTo(ChronoUnit.MILLIS))
        .text(DeadLetterRows::identity)
        .tuple()
        .addOffsetDateTime(Sql.time(now))
        .addInteger(JournalRecordCodec.FORMAT);
  }

  static Tuple toUpdate(List<Refused> letters, Instant now) {
    return withReasons(letters).tuple().addOffsetDateTime(Sql.time(now));
  }

  static String reason(Refused letter) {
    return Text.storable(Text.truncate(letter.reason(), MAX_REASON_CHARS));
  }

  private static ColumnArrays<Refused> withReasons(List<Refused> letters) {
    return ColumnArrays.of(letters).text(Refused::eventId).text(DeadLetterRows::reason);
  }

  private static Instant date(Refused letter) {
    return letter.record().body() instanceof JournalRecord.Stacked stacked
        ? stacked.date()
        : Objects.requireNonNull(letter.hit()).hit().time();
  }

  private static @Nullable String identity(Refused letter) {
    StoredEvent stored = letter.record().toEventIfReadable(letter.eventId());
    return stored == null ? null : stored.event().identity();
  }
}
