package dev.stackroll.ingest;

import com.google.common.primitives.Longs;
import dev.stackroll.model.Problem;
import dev.stackroll.rollup.Routing;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Follows a worker's lanes: reads the journal, indexes several batches at a time, and folds each
 * into the buffer, in order, once all of it is indexed or dead-lettered. Replay is no special case,
 * since events always come this way.
 */
final class Follower {
  /** A trickle of events waits this long to share a bulk request. */
  private static final Duration LINGER = Duration.ofMillis(250);

  /** A batch that took longer was waiting for a store, and not using the cores. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(2);

  /** Of all workers together. A batch takes about four times its raw size of heap. */
  private static final long MAX_BYTES_IN_FLIGHT = 16L << 20;

  private static final long MAX_BATCH_BYTES = 4L << 20;

  /** With two, one is prepared while the other is sent; a lone worker needs more to fill a node. */
  private static final int MIN_BATCHES_IN_FLIGHT = 2;

  private static final int BATCHES_IN_FLIGHT_OF_ALL = 4;

  @SuppressWarnings("ArrayRecordComponent") // Waiters are never compared.
  private record Waiter(long[] positions, Promise<Void> caughtUp) {}

  private final Wiring wiring;
  private final Lease lease;
  private final JournalHeads heads;
  private final Buffer buffer;
  private final Sessions sessions;
  private final JournalReader reader;
  private final Retries retries;
  private final int maxInFlight;

  private final long[] read = new long[Routing.LANES];
  private final long[] folded;

  /** Up to here, events are read without waiting for a full batch. */
  private long[] due;

  private final Queue<Future<Batch>> inFlight = new ArrayDeque<>();
  private final Queue<Waiter> waiters = new ArrayDeque<>();

  /** Batches meet their sessions one at a time, in order. */
  private Future<?> lastPlaced = Future.succeededFuture();

  private boolean reading;
  private boolean lingering;
  private boolean resting;

  /** Where indexed batches go. */
  interface Buffer {
    void add(Batch batch);

    boolean isFull();
  }

  Follower(Wiring wiring, Lease lease, JournalHeads heads, Sessions sessions, Buffer buffer) {
    this.sessions = sessions;
    this.wiring = wiring;
    this.lease = lease;
    this.heads = heads;
    this.buffer = buffer;
    this.maxInFlight = batchesInFlight(wiring.settings());
    this.reader = new JournalReader(wiring.resources().following(), batchBytes(wiring.settings()));
    this.retries = new Retries(wiring.vertx(), this::failWaiters);
    lease.lanes().forEach((lane, taken) -> read[lane] = taken.cut());
    this.folded = read.clone();
    this.due = heads.positions();
  }

  static long batchBytes(IngestionSettings settings) {
    return Math.min(
        MAX_BATCH_BYTES, MAX_BYTES_IN_FLIGHT / settings.workers() / batchesInFlight(settings));
  }

  private static int batchesInFlight(IngestionSettings settings) {
    return Math.max(MIN_BATCHES_IN_FLIGHT, BATCHES_IN_FLIGHT_OF_ALL / settings.workers());
  }

  /** Call when the heads have moved, or the buffer has room again. */
  void wake() {
    if (!lingering && distance(due, heads.positions()) > 0) {
      lingering = true;
      wiring
          .vertx()
          .setTimer(
              LINGER.toMillis(),
              timer -> {
                lingering = false;
                readUpToHeads();
              });
    }
    readNext();
  }

  /** Completes once all that is committed now has been folded, and fails if a store is failing. */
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
    int room = !givesWay() ? maxInFlight : resting ? 0 : 1;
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
    Future<Batch> indexed = index(rows);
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
   * Senders are waiting in a burst, while the journal can. So indexing then goes one batch at a
   * time and for half of the time, unless a flush is waiting too.
   */
  private boolean givesWay() {
    return waiters.isEmpty() && wiring.intake().inBurst();
  }

  private void restInBurst(Duration worked) {
    if (!resting && givesWay()) {
      resting = true;
      wiring
          .vertx()
          .setTimer(
              Longs.constrainToRange(worked.toMillis(), 1, LONGEST_REST.toMillis()),
              timer -> {
                resting = false;
                readNext();
              });
    }
  }

  private Future<Batch> index(List<JournalRow> rows) {
    record Prepared(Batch batch, Bulk bulk) {}
    Function<Placed, Prepared> prepare =
        placed -> {
          var bulk = new Bulk(wiring.index(), lease.term() == 0 ? null : lease);
          return new Prepared(Batch.fold(placed, rows, bulk), bulk);
        };
    return place(rows)
        .compose(placed -> decode(() -> prepare.apply(placed)))
        .compose(prepared -> deliver(prepared.bulk()).map(prepared.batch()));
  }

  private Future<Placed> place(List<JournalRow> rows) {
    Future<List<JournalEntry>> decoded = decode(() -> JournalEntry.allIn(rows));
    Future<Placed> placed =
        lastPlaced
            .compose(previous -> decoded)
            .compose(
                entries -> retries.untilDone("Reading sessions", () -> sessions.place(entries)));
    lastPlaced = placed.mapEmpty();
    return placed;
  }

  private <T> Future<T> decode(Callable<T> work) {
    WorkerExecutor decoders = wiring.resources().decoders();
    return retries.untilDone("Decoding the journal", () -> decoders.executeBlocking(work, false));
  }

  private Future<Void> deliver(Bulk bulk) {
    return retries
        .untilDone("Indexing", () -> inTerm(bulk::send))
        .compose(
            sent ->
                retries.untilDone(
                    "Storing dead letters",
                    () -> inTerm(() -> wiring.deadLetters().add(lease, bulk.refused()))));
  }

  /** A node that was frozen hears of the next term a moment before this worker is stopped. */
  private Future<Void> inTerm(Supplier<Future<Void>> write) {
    return wiring.layout().term() == lease.term()
        ? write.get()
        : Future.failedFuture(
            new Problem(Problem.Code.STORAGE_FAILURE, "The lanes have been dealt anew."));
  }

  private void foldIndexed() {
    while (!inFlight.isEmpty() && inFlight.element().isComplete()) {
      Batch batch = inFlight.remove().result();
      buffer.add(batch);
      batch.positions().forEach((lane, position) -> folded[lane] = position);
    }
    answerWaiters();
    readNext();
  }

  private void answerWaiters() {
    while (!waiters.isEmpty() && distance(folded, waiters.element().positions()) == 0) {
      waiters.remove().caughtUp().complete();
    }
  }

  /** How many events lie after the first positions and up to the second. */
  private static long distance(long[] from, long[] to) {
    long events = 0;
    for (int lane = 0; lane < Routing.LANES; lane++) {
      events += Math.max(0, to[lane] - from[lane]);
    }
    return events;
  }
}
