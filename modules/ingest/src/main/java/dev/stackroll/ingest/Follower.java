package dev.stackroll.ingest;

import com.google.common.primitives.Longs;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Wire;
import dev.stackroll.rollup.Routing;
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
final class Follower {
  /** Answers once all that was committed before is indexed, which can be a whole backlog. */
  static final Endpoint<Nothing, Nothing> CATCH_UP =
      new Endpoint<>("worker.catch-up", Duration.ofMinutes(30), new Wire<>(Wire.Home.NAMED) {});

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
  private static final int BATCHES_IN_FLIGHT_OF_ALL = 4;

  @SuppressWarnings("ArrayRecordComponent") // Waiters are never compared.
  private record Waiter(long[] positions, Promise<Void> caughtUp) {}

  private final Vertx vertx;
  private final JournalHeads heads;
  private final Buffer buffer;
  private final BatchIndexer batchIndexer;
  private final Intake intake;
  private final JournalReader reader;
  private final Retries retries;
  private final int maxInFlight;

  private final long[] read = new long[Routing.LANES];
  private final long[] folded;

  /** Events up to these positions are read without waiting for a full batch. */
  private long[] due;

  private final Queue<Future<Folded>> inFlight = new ArrayDeque<>();
  private final Queue<Waiter> waiters = new ArrayDeque<>();

  private boolean reading;
  private boolean lingering;
  private boolean resting;

  /** Holds the deltas of indexed batches until a flush round writes them. */
  interface Buffer {
    void add(Folded batch);

    boolean isFull();
  }

  Follower(
      Vertx vertx,
      Database database,
      int workers,
      Lease lease,
      JournalHeads heads,
      BatchIndexer batchIndexer,
      Buffer buffer,
      Intake intake) {
    this.vertx = vertx;
    this.heads = heads;
    this.batchIndexer = batchIndexer;
    this.buffer = buffer;
    this.intake = intake;
    this.maxInFlight = batchesInFlight(workers);
    this.reader = new JournalReader(database, batchBytes(workers));
    this.retries = new Retries(vertx, this::failWaiters);
    lease.lanes().forEach((lane, taken) -> read[lane] = taken.cut());
    this.folded = read.clone();
    this.due = heads.positions();
  }

  static long batchBytes(int workers) {
    return Math.min(MAX_BATCH_BYTES, MAX_BYTES_IN_FLIGHT / workers / batchesInFlight(workers));
  }

  private static int batchesInFlight(int workers) {
    return Math.max(MIN_BATCHES_IN_FLIGHT, BATCHES_IN_FLIGHT_OF_ALL / workers);
  }

  /** The worker calls this when the heads have moved, or the buffer has room again. */
  void wake() {
    if (!lingering && distance(due, heads.positions()) > 0) {
      lingering = true;
      vertx.setTimer(
          LINGER.toMillis(),
          timer -> {
            lingering = false;
            readUpToHeads();
          });
    }
    readNext();
  }

  /** Completes once all that is committed now is in the buffer. It fails if a store is failing. */
  Future<Void> catchUp() {
    var waiter = new Waiter(heads.positions(), Promise.promise());
    waiters.add(waiter);
    answerWaiters();
    readUpToHeads();
    return waiter.caughtUp().future();
  }

  void failWaiters(Throwable failure) {
    while (!waiters.isEmpty()) {
      waiters.remove().caughtUp().fail(failure);
    }
  }

  void stop() {
    retries.stop();
    failWaiters(
        new Problem(Problem.Code.STORAGE_FAILURE, "The worker is stopping. Try again shortly."));
  }

  private void readUpToHeads() {
    due = heads.positions();
    readNext();
  }

  private void readNext() {
    int roomInBurst = resting ? 0 : 1;
    int room = givesWay() ? roomInBurst : maxInFlight;
    if (reading || inFlight.size() >= room || buffer.isFull()) {
      return;
    }
    long[] committed = heads.positions();
    if (distance(read, due) > 0 || distance(read, committed) >= JournalReader.BATCH_RECORDS) {
      reading = true;
      retries
          .untilDone("Reading the journal", () -> reader.read(read, committed))
          .onSuccess(this::startBatch);
    }
  }

  private void startBatch(List<JournalRow> rows) {
    rows.forEach(row -> read[row.lane()] = row.lastPosition());
    long started = System.nanoTime();
    Future<Folded> indexed = batchIndexer.index(rows, retries);
    inFlight.add(indexed);
    reading = false;
    indexed.onSuccess(
        batch -> {
          restInBurst(Duration.ofNanos(System.nanoTime() - started));
          foldIndexed();
        });
    readNext();
  }

  /**
   * During a burst, indexing slows down so that posts are answered first: a client is blocked on
   * its reply, while the journal can be indexed later. It then takes one batch at a time and rests
   * for half of the time, unless somebody is waiting for a flush.
   */
  private boolean givesWay() {
    return waiters.isEmpty() && intake.inBurst();
  }

  private void restInBurst(Duration worked) {
    if (!resting && givesWay()) {
      resting = true;
      vertx.setTimer(
          Longs.constrainToRange(worked.toMillis(), 1, LONGEST_REST.toMillis()),
          timer -> {
            resting = false;
            readNext();
          });
    }
  }

  private void foldIndexed() {
    while (!inFlight.isEmpty() && inFlight.element().isComplete()) {
      Folded batch = inFlight.remove().result();
      buffer.add(batch);
      batch.copyPositionsTo(folded);
    }
    answerWaiters();
    readNext();
  }

  private void answerWaiters() {
    while (!waiters.isEmpty() && distance(folded, waiters.element().positions()) == 0) {
      waiters.remove().caughtUp().complete();
    }
  }

  /** Counts the events that lie after the first positions and up to the second. */
  private static long distance(long[] from, long[] to) {
    long events = 0;
    for (int lane = 0; lane < Routing.LANES; lane++) {
      events += Math.max(0, to[lane] - from[lane]);
    }
    return events;
  }
}
