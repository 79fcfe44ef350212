package dev.stackroll.ingest;

import dev.stackroll.rollup.Cut;
import dev.stackroll.rollup.Routing;
import dev.stackroll.rollup.RowBuffer;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.Map;
import java.util.function.Function;

/**
 * Folds an interrupted cut again from the journal. Its events are indexed already. It takes one
 * lane at a time, since the lanes of one worker may have been cut by several before the restart.
 */
final class CutReplay {
  private CutReplay() {}

  static Future<Cut> rebuild(Wiring wiring, Lease.Lane lane) {
    var reader =
        new JournalReader(wiring.resources().following(), Follower.batchBytes(wiring.settings()));
    WorkerExecutor decoders = wiring.resources().decoders();
    var rows = new RowBuffer();
    long[] read = new long[Routing.LANES];
    long[] cut = new long[Routing.LANES];
    read[lane.lane()] = lane.checkpoint().position();
    cut[lane.lane()] = lane.cut();
    Function<Batch, Boolean> fold =
        batch -> {
          batch.occurrences().forEach(rows::add);
          batch.positions().forEach((same, position) -> read[same] = position);
          return read[lane.lane()] < lane.cut();
        };
    return Loops.whileTrue(
            () ->
                reader
                    .read(read, cut)
                    .compose(
                        some ->
                            decoders.executeBlocking(
                                () -> Batch.decode(some, Batch.Listener.NONE), false))
                    .map(fold))
        .map(folded -> rows.seal(Map.of(lane.lane(), lane.cut())));
  }
}
