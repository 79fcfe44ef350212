package dev.stackroll.ingest;

import dev.stackroll.rollup.Routing;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.Arrays;
import java.util.List;

/**
 * Folds an interrupted cut again from the journal. Its events are indexed already. It takes one
 * lane at a time, since the lanes of one worker may have been cut by several before the restart.
 */
final class CutReplay {
  private final JournalReader reader;
  private final WorkerExecutor decoders;

  /** Its own, so that a failed replay leaves nothing behind. */
  private final Sessions sessions;

  private final Folded folded = new Folded();
  private final long[] read = new long[Routing.LANES];
  private final long[] cut = new long[Routing.LANES];

  private CutReplay(Wiring wiring, Lease.Lane lane) {
    reader =
        new JournalReader(wiring.resources().following(), Follower.batchBytes(wiring.settings()));
    decoders = wiring.resources().decoders();
    sessions = new Sessions(wiring);
    read[lane.lane()] = lane.checkpoint().position();
    cut[lane.lane()] = lane.cut();
  }

  static Future<Sealed> rebuild(Wiring wiring, Lease.Lane lane) {
    var replay = new CutReplay(wiring, lane);
    return Loops.whileTrue(replay::foldNext).map(all -> replay.folded.seal());
  }

  private Future<Boolean> foldNext() {
    return reader
        .read(read, cut)
        .compose(this::fold)
        .map(
            batch -> {
              folded.add(batch);
              batch.positions().forEach((lane, position) -> read[lane] = position);
              return !Arrays.equals(read, cut);
            });
  }

  private Future<Batch> fold(List<JournalRow> rows) {
    return decoders
        .executeBlocking(() -> JournalEntry.allIn(rows), false)
        .compose(sessions::place)
        .compose(
            placed ->
                decoders.executeBlocking(
                    () -> Batch.fold(placed, rows, Batch.Listener.NONE), false));
  }
}
