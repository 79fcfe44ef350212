package dev.stackroll.rollup.writer;

import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.rollup.rows.Cut;
import dev.stackroll.rollup.rows.RollupRow;
import dev.stackroll.rollup.rows.RowDeltas;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A rollup writer. It gathers the workers' pieces of a round, and has the {@link RollupStore} write
 * each of its rows once.
 */
final class RollupWriterVerticle extends VerticleBase {
  /** One writer's share of a worker's cut. */
  record Piece(FlushRound round, Cut share) {}

  /** Success means that the piece's rows are committed. After a failure, send it again. */
  static final Endpoint<Piece, Nothing> WRITE =
      new Endpoint<>(
          "rollup.write",
          Duration.ofSeconds(60),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  /** The pieces of a round are sent together, so only a lost one is waited for this long. */
  private static final Duration LINGER = Duration.ofMillis(500);

  private static final Duration STOP_WAIT = Duration.ofSeconds(3);
  private static final long NO_TIMER = -1;

  private final Endpoint<Piece, Nothing> address;
  private final Function<List<Cut>, Future<RowDeltas>> store;
  private final Counter rowWrites;
  private final Counter rowsFlushed;

  private List<Cut> gathered = new ArrayList<>();
  private Promise<Nothing> gatheredWritten = Promise.promise();
  private long lingerTimer = NO_TIMER;
  private final SerialJob writes = new SerialJob("Writing rollups", this::writeGathered);

  /** This is the batch being written, or after a failure the one to retry before any other. */
  private List<Cut> unconfirmedBatch = List.of();

  private long roundNumber = -1;
  private int piecesInRound;
  private Set<RollupRow.Key> writtenInRound = new HashSet<>();

  RollupWriterVerticle(
      Endpoint<Piece, Nothing> address,
      Function<List<Cut>, Future<RowDeltas>> store,
      MeterRegistry meters) {
    this.address = address;
    this.store = store;
    this.rowWrites =
        Counter.builder("stackroll.rollup.row.writes")
            .description("Rows written to PostgreSQL")
            .register(meters);
    this.rowsFlushed =
        Counter.builder("stackroll.rollup.rows.flushed")
            .description("Distinct rows changed, summed over flushes")
            .register(meters);
  }

  @Override
  public Future<?> start() {
    return address.serve(vertx, this::gather);
  }

  /** Lets the open transaction end, so that the next owner does not wait for its locks. */
  @Override
  public Future<?> stop() {
    return writes.stop().timeout(STOP_WAIT).otherwiseEmpty();
  }

  private Future<Nothing> gather(Piece piece) {
    if (piece.round().number() != roundNumber) {
      roundNumber = piece.round().number();
      piecesInRound = 0;
      writtenInRound = new HashSet<>();
    }
    gathered.add(piece.share());
    Future<Nothing> written = gatheredWritten.future();
    if (++piecesInRound >= piece.round().senders()) {
      stopGathering();
    } else if (lingerTimer == NO_TIMER) {
      lingerTimer = vertx.setTimer(LINGER.toMillis(), timer -> stopGathering());
    }
    return written;
  }

  private void stopGathering() {
    vertx.cancelTimer(lingerTimer);
    lingerTimer = NO_TIMER;
    writes.requestRun();
  }

  /** A failure goes to the workers, and the flush coordinator reports it. */
  private Future<?> writeGathered() {
    List<Cut> batch = gathered;
    Promise<Nothing> written = gatheredWritten;
    gathered = new ArrayList<>();
    gatheredWritten = Promise.promise();

    // If the retry fails, the new batch is refused and stays with its workers.
    return write(unconfirmedBatch)
        .compose(retried -> write(batch))
        .onComplete(written)
        .otherwiseEmpty();
  }

  private Future<Nothing> write(List<Cut> batch) {
    if (batch.isEmpty()) {
      return Future.succeededFuture(Nothing.NOTHING);
    }
    unconfirmedBatch = batch;
    return Future.succeededFuture(batch)
        .compose(store)
        .map(
            rows -> {
              unconfirmedBatch = List.of();
              count(rows);
              return Nothing.NOTHING;
            });
  }

  private void count(RowDeltas written) {
    int before = writtenInRound.size();
    writtenInRound.addAll(written.keys());
    rowsFlushed.increment(writtenInRound.size() - before);
    rowWrites.increment(written.size());
  }
}
