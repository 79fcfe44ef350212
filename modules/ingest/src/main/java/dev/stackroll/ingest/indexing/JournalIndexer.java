package dev.stackroll.ingest.indexing;

import com.google.common.primitives.Longs;
import dev.stackroll.ingest.accept.PostMemoryBudget;
import dev.stackroll.ingest.journal.JournalHeads;
import dev.stackroll.ingest.journal.JournalReader;
import dev.stackroll.ingest.journal.JournalRow;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * Reads a worker's lanes back from the journal, and has the {@link BatchIndexer} index several
 * batches at a time. The deltas of each finished batch go to the {@code Flusher}, in journal order.
 * Events always come this way, so a replay after a crash is no special case.
 */
public final class JournalIndexer {
  /** Answers once all that was committed before is indexed, which can be a whole backlog. */
  public static final Endpoint<Nothing, Nothing> CATCH_UP =
      new Endpoint<>(
          "worker.catch-up",
          Duration.ofMinutes(30),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  /** A trickle of events waits this long to share a bulk request. */
  private static final Duration LINGER = Duration.ofMillis(250);

  /** A batch that took longer was waiting for a store, and not using the cores. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(2);

  /** All workers share this limit. A batch takes about four times its raw size of heap. */
  private static final long MAX_BYTES_IN_FLIGHT = 16L << 20;

  private static final long MAX_BATCH_BYTES = 4L << 20;

  /** With two batches, one is prepared while the other is sent. */
  private static final int MIN_BATCHES_IN_FLIGHT = 2;

  /** A lone worker needs more than the minimum to keep a node busy. */
  private static final int TOTAL_BATCHES_IN_FLIGHT = 4;

  @SuppressWarnings("ArrayRecordComponent") // Waiters are never compared.
  private record Waiter(long[] positions, Promise<Void> caughtUp) {}

  private final Vertx vertx;
  private final JournalHeads heads;
  private final DeltaBuffer deltaBuffer;
  private final BatchIndexer batchIndexer;
  private final PostMemoryBudget memoryBudget;
  private final JournalReader reader;
  private final StepRetries retries;
  private final int maxInFlight;

  private final long[] read = new long[WriteRouting.LANES];
  private final long[] buffered;

  /** Events up to these positions are read without waiting for a full batch. */
  private long[] due;

  private final Queue<Future<PendingDeltas>> inFlight = new ArrayDeque<>();
  private final Queue<Waiter> waiters = new ArrayDeque<>();

  private boolean reading;
  private boolean lingerTimerSet;
  private boolean restingInBurst;

  /** Holds the deltas of indexed batches until a flush round writes them. */
  public interface DeltaBuffer {
    void add(PendingDeltas batch);

    boolean isFull();
  }

  public JournalIndexer(
      Vertx vertx,
      Database database,
      int workers,
      LaneLease lease,
      JournalHeads heads,
      BatchIndexer batchIndexer,
      DeltaBuffer deltaBuffer,
      PostMemoryBudget memoryBudget) {
    this.vertx = vertx;
    this.heads = heads;
    this.batchIndexer = batchIndexer;
    this.deltaBuffer = deltaBuffer;
    this.memoryBudget = memoryBudget;
    this.maxInFlight = batchesInFlight(workers);
    this.reader = new JournalReader(database, batchBytes(workers));
    this.retries = new StepRetries(vertx, this::failWaiters);
    lease.lanes().forEach((lane, taken) -> read[lane] = taken.cut());
    this.buffered = read.clone();
    this.due = heads.positions();
  }

  public static long batchBytes(int workers) {
    return Math.min(MAX_BATCH_BYTES, MAX_BYTES_IN_FLIGHT / workers / batchesInFlight(workers));
  }

  private static int batchesInFlight(int workers) {
    return Math.max(MIN_BATCHES_IN_FLIGHT, TOTAL_BATCHES_IN_FLIGHT / workers);
  }

  /** The worker calls this when the heads have moved, or the buffer has room again. */
  public void wake() {
    if (!lingerTimerSet && eventsBetween(due, heads.positions()) > 0) {
      lingerTimerSet = true;
      vertx.setTimer(
          LINGER.toMillis(),
          timer -> {
            lingerTimerSet = false;
            readUpToHeads();
          });
    }
    readNext();
  }

  /** Completes once all that is committed now is in the buffer. It fails if a store is failing. */
  public Future<Void> catchUp() {
    var waiter = new Waiter(heads.positions(), Promise.promise());
    waiters.add(waiter);
    answerWaiters();
    readUpToHeads();
    return waiter.caughtUp().future();
  }

  public void failWaiters(Throwable failure) {
    while (!waiters.isEmpty()) {
      waiters.remove().caughtUp().fail(failure);
    }
  }

  public void stop() {
    retries.stop();
    failWaiters(
        new Problem(Problem.Code.STORAGE_FAILURE, "The worker is stopping. Try again shortly."));
  }

  private void readUpToHeads() {
    due = heads.positions();
    readNext();
  }

  private void readNext() {
    int roomInBurst = restingInBurst ? 0 : 1;
    int room = yieldsToPosts() ? roomInBurst : maxInFlight;
    if (reading || inFlight.size() >= room || deltaBuffer.isFull()) {
      return;
    }
    long[] committed = heads.positions();
    if (eventsBetween(read, due) > 0
        || eventsBetween(read, committed) >= JournalReader.BATCH_RECORDS) {
      reading = true;
      retries
          .untilDone("Reading the journal", () -> reader.read(read, committed))
          .onSuccess(this::startBatch);
    }
  }

  private void startBatch(List<JournalRow> rows) {
    rows.forEach(row -> read[row.lane()] = row.lastPosition());
    long started = System.nanoTime();
    Future<PendingDeltas> indexed = batchIndexer.index(rows, retries);
    inFlight.add(indexed);
    reading = false;
    indexed.onSuccess(
        batch -> {
          restInBurst(Duration.ofNanos(System.nanoTime() - started));
          bufferIndexedBatches();
        });
    readNext();
  }

  /**
   * During a burst, indexing slows down so that posts are answered first: a client is blocked on
   * its reply, while the journal can be indexed later. It then takes one batch at a time and rests
   * for half of the time, unless somebody is waiting for a flush.
   */
  private boolean yieldsToPosts() {
    return waiters.isEmpty() && memoryBudget.inBurst();
  }

  private void restInBurst(Duration worked) {
    if (!restingInBurst && yieldsToPosts()) {
      restingInBurst = true;
      vertx.setTimer(
          Longs.constrainToRange(worked.toMillis(), 1, LONGEST_REST.toMillis()),
          timer -> {
            restingInBurst = false;
            readNext();
          });
    }
  }

  private void bufferIndexedBatches() {
    while (!inFlight.isEmpty() && inFlight.element().isComplete()) {
      PendingDeltas batch = inFlight.remove().result();
      deltaBuffer.add(batch);
      batch.copyPositionsTo(buffered);
    }
    answerWaiters();
    readNext();
  }

  private void answerWaiters() {
    while (!waiters.isEmpty() && eventsBetween(buffered, waiters.element().positions()) == 0) {
      waiters.remove().caughtUp().complete();
    }
  }

  /** Counts the events that lie after the first positions and up to the second. */
  private static long eventsBetween(long[] from, long[] to) {
    long events = 0;
    for (int lane = 0; lane < WriteRouting.LANES; lane++) {
      events += Math.max(0, to[lane] - from[lane]);
    }
    return events;
  }
}
