package dev.stackroll.ingest;

import dev.stackroll.rollup.Routing;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Rebuilds from the journal a cut that a crash interrupted. Its events are indexed already. It
 * takes one lane at a time, because a worker's lanes may have had several owners before the
 * restart.
 */
final class CutReplay {
  private final JournalReader reader;
  private final WorkerExecutor decoders;

  private final Supplier<Sessions> newSessions;

  CutReplay(JournalReader reader, WorkerExecutor decoders, Supplier<Sessions> newSessions) {
    this.reader = reader;
    this.decoders = decoders;
    this.newSessions = newSessions;
  }

  Future<Folded.Sealed> rebuild(Lease.Lane lane) {
    // Each replay has its own sessions, so that a failed one leaves nothing behind.
    Sessions sessions = newSessions.get();
    var deltas = new Folded();
    long[] read = new long[Routing.LANES];
    long[] cut = new long[Routing.LANES];
    read[lane.lane()] = lane.checkpoint().position();
    cut[lane.lane()] = lane.cut();
    Supplier<Future<Boolean>> addNextBatch =
        () ->
            reader
                .read(read, cut)
                .compose(rows -> sum(rows, sessions))
                .map(
                    batch -> {
                      deltas.add(batch);
                      batch.copyPositionsTo(read);
                      return !Arrays.equals(read, cut);
                    });
    return Loops.whileTrue(addNextBatch).map(all -> deltas.seal());
  }

  private Future<Folded> sum(List<JournalRow> rows, Sessions sessions) {
    return decoders
        .executeBlocking(() -> JournalEntry.allIn(rows), false)
        .compose(sessions::place)
        .compose(entries -> decoders.executeBlocking(() -> Folded.sum(entries, rows, null), false));
  }
}
