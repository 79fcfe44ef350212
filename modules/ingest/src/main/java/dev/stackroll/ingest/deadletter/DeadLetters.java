package dev.stackroll.ingest.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stackroll.catalog.stacks.StackPurges;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.ingest.indexing.IndexingBulk;
import dev.stackroll.ingest.indexing.IndexingBulk.Refused;
import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.ingest.journal.JournalRecordCodec;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.ingest.support.AsyncLoops;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.model.query.Page;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.hits.HitDocument;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores, lists and replays the events that could not be indexed. It is thread-safe. */
public final class DeadLetters {
  /** A page holds whole events, of up to a quarter of a megabyte each. */
  public static final int MAX_LIMIT = 100;

  /** The outcome of a replay. The letters that failed again stay, with their new reason. */
  public record Replayed(long indexed, long failed) {}

  /** The letters to replay, or all of them if the ids are null. */
  public record ReplayRequest(@Nullable List<Long> ids) {}

  /** In a cluster, replays run on the node of the erasures, which must wait for them. */
  public static final Endpoint<ReplayRequest, Replayed> REPLAY =
      new Endpoint<>(
          "dead-letters.replay",
          Duration.ofHours(1),
          new RemoteCodec<>(RemoteCodec.Target.SINGLETON_NODE) {});

  private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

  private static final String PAGE =
      """
      SELECT id, event_id, failed_at, reason, format, record, hit FROM dead_letters
      WHERE id > $1 AND ($3::bigint[] IS NULL OR id = ANY($3)) ORDER BY id LIMIT $2
      """;

  private static final String LISTED_PAGE =
      Sql.upToBytes(
          Page.MAX_BYTES, PAGE, "octet_length(record) + coalesce(octet_length(hit), 0)", "id");

  private static final String REMOVE =
      "WITH removed AS (DELETE FROM dead_letters WHERE id = ANY($2)) " + StackPurges.PURGE_AGAIN;

  private record Stored(
      long id, String eventId, JournalRecord record, @Nullable SessionizedHit hit) {
    @Nullable StoredEvent readableEvent() {
      return record.toEventIfReadable(eventId);
    }
  }

  private final Vertx vertx;
  private final ClusterMembership membership;
  private final WorkerExecutor decoders;
  private final Database database;
  private final EventIndex index;
  private final Clock clock;
  private final IngestMetrics metrics;
  private final Set<Future<Replayed>> replays = ConcurrentHashMap.newKeySet();

  public DeadLetters(
      Vertx vertx,
      ClusterMembership membership,
      Database database,
      WorkerExecutor decoders,
      EventIndex index,
      Clock clock,
      IngestMetrics metrics) {
    this.vertx = vertx;
    this.membership = membership;
    this.database = database;
    this.decoders = decoders;
    this.index = index;
    this.clock = clock;
    this.metrics = metrics;
  }

  /** Lists the oldest letters after an id. The id 0 starts at the beginning. */
  public Future<Page<DeadLetter>> list(long afterId, int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      return Future.failedFuture(
          new Problem(
              Problem.Code.INVALID_REQUEST,
              "The limit must be from 1 to %d.".formatted(MAX_LIMIT)));
    }
    return database
        .query(LISTED_PAGE, arguments(afterId, limit + 1, null), row -> row)
        .map(
            rows -> {
              List<DeadLetter> letters =
                  rows.stream().limit(limit).map(DeadLetters::toDeadLetter).toList();
              boolean goesOn = rows.size() > limit || Sql.isCutShort(rows);
              return new Page<>(
                  letters, null, goesOn ? "" + letters.get(letters.size() - 1).id() : null, null);
            });
  }

  /** Returns the readable events with a stack among one page of letters, parsed one at a time. */
  public Future<Stream<StoredEvent>> stackedEvents(List<Long> ids) {
    return page(0, ids)
        .map(page -> page.stream().map(Stored::readableEvent).filter(Objects::nonNull));
  }

  public Future<Long> count() {
    return database
        .query("SELECT count(*) FROM dead_letters", Tuple.tuple(), row -> row.getLong(0))
        .map(rows -> rows.get(0));
  }

  /** Only indexes the events, because the rollups count them already. Unknown ids are skipped. */
  public Future<Replayed> replay(@Nullable List<Long> ids) {
    var request = new ReplayRequest(ids);
    return membership.layout().isAlone() ? replayHere(request) : REPLAY.ask(vertx, request);
  }

  public Future<Replayed> replayAll() {
    return replay(null);
  }

  public Future<Void> add(LaneLease lease, List<Refused> letters) {
    if (letters.isEmpty()) {
      return Future.succeededFuture();
    }
    return decoders
        .executeBlocking(() -> DeadLetterRows.toAdd(letters, clock.instant()), false)
        .compose(rows -> lease.executeIfHeld(database, DeadLetterRows.ADD, rows))
        .onSuccess(
            stored -> {
              metrics.deadLettered(letters.size());
              LOG.warn(
                  "{} events became dead letters, the first because: {}",
                  letters.size(),
                  DeadLetterRows.reason(letters.get(0)));
            });
  }

  /**
   * Completes once every replay that has begun has ended, so that none can index a deleted letter
   * afterwards.
   */
  public Future<Void> replaysUnderWay() {
    return Future.join(List.copyOf(replays)).otherwiseEmpty().mapEmpty();
  }

  public Future<Replayed> replayHere(ReplayRequest request) {
    Promise<Replayed> replay = Promise.promise();
    replays.add(replay.future());
    replayPages(request.ids()).onComplete(replay);
    return replay.future().andThen(ended -> replays.remove(replay.future()));
  }

  private Future<Replayed> replayPages(@Nullable List<Long> ids) {
    Long seat = seat();
    var after = new AtomicLong();
    var seen = new AtomicLong();
    var indexed = new AtomicLong();
    Function<List<Stored>, Future<Boolean>> replayPage =
        page -> {
          if (page.isEmpty()) {
            return Future.succeededFuture(false);
          }
          after.set(page.get(page.size() - 1).id());
          seen.addAndGet(page.size());
          // A node that lost its seat no longer runs the erasures, so none waits for this replay.
          if (!Objects.equals(seat, seat())) {
            throw new Problem(
                Problem.Code.STORAGE_FAILURE,
                "Another node runs the singleton jobs now. Replay again.");
          }
          return indexAgain(page).map(indexed::addAndGet).map(true);
        };
    return AsyncLoops.whileTrue(() -> page(after.get(), ids).compose(replayPage))
        .map(done -> new Replayed(indexed.get(), seen.get() - indexed.get()));
  }

  private @Nullable Long seat() {
    ClusterLayout layout = membership.layout();
    return layout.seats().get(layout.self());
  }

  /** Returns how many of the letters Elasticsearch took. */
  private Future<Integer> indexAgain(List<Stored> letters) {
    return decoders
        .executeBlocking(() -> prepare(letters), false)
        .compose(bulk -> bulk.send().map(sent -> bulk.refused()))
        .compose(refused -> storeOutcome(letters, refused));
  }

  private Future<Integer> storeOutcome(List<Stored> letters, List<Refused> refused) {
    Set<String> stay = refused.stream().map(Refused::eventId).collect(Collectors.toSet());
    List<Stored> indexed = letters.stream().filter(each -> !stay.contains(each.eventId())).toList();
    var columns = ColumnArrays.of(indexed).text(each -> each.record().stackId()).bigint(Stored::id);
    return database
        .execute(DeadLetterRows.UPDATE_REASON, DeadLetterRows.toUpdate(refused, clock.instant()))
        .compose(updated -> database.execute(REMOVE, columns.tuple()))
        .map(indexed.size());
  }

  private IndexingBulk prepare(List<Stored> letters) {
    var bulk = new IndexingBulk(index, null);
    for (Stored letter : letters) {
      try {
        StoredEvent event = letter.record().toEvent(letter.eventId());
        SessionizedHit hit =
            letter.hit() != null ? letter.hit() : withoutSession(letter, requireNonNull(event));
        bulk.add(letter.record(), hit, event);
      } catch (RuntimeException cause) {
        bulk.addUnreadable(letter.record(), letter.eventId(), cause);
      }
    }
    return bulk;
  }

  /** An event that was unreadable when the journal was indexed never joined a session. */
  private static SessionizedHit withoutSession(Stored letter, StoredEvent event) {
    JournalRecord record = letter.record();
    return new SessionizedHit(
        event.id(),
        record.projectId(),
        record.arrival(),
        record.rulesVersion(),
        record.visitor().hash(),
        Hit.of(event),
        null);
  }

  private Future<List<Stored>> page(long afterId, @Nullable List<Long> ids) {
    return database.query(PAGE, arguments(afterId, MAX_LIMIT, ids), DeadLetters::read);
  }

  private static Tuple arguments(long afterId, long limit, @Nullable List<Long> ids) {
    return Tuple.of(afterId, limit).addArrayOfLong(ids == null ? null : ids.toArray(Long[]::new));
  }

  private static Stored read(Row row) {
    byte[] record = row.getBuffer("record").getBytes();
    Buffer hit = row.getBuffer("hit");
    return new Stored(
        row.getLong("id"),
        row.getString("event_id"),
        JournalRecordCodec.decode(row.getInteger("format"), record).get(0),
        hit == null ? null : HitDocument.read(Json.read(hit.getBytes())));
  }

  private static DeadLetter toDeadLetter(Row row) {
    Stored letter = read(row);
    JournalRecord record = letter.record();
    byte[] json =
        record.body() instanceof JournalRecord.Stacked stacked
            ? stacked.json()
            : HitDocument.of(requireNonNull(letter.hit()));
    return new DeadLetter(
        letter.id(),
        letter.eventId(),
        record.projectId(),
        record.stackId(),
        record.arrival(),
        Sql.instant(row, "failed_at"),
        row.getString("reason"),
        new String(json, UTF_8));
  }
}
