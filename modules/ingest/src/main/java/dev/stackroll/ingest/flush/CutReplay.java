package dev.stackroll.ingest.flush;

import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.ingest.indexing.JournalIndexer;
import dev.stackroll.ingest.indexing.PendingDeltas;
import dev.stackroll.ingest.journal.JournalEntry;
import dev.stackroll.ingest.journal.JournalReader;
import dev.stackroll.ingest.journal.JournalRow;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.ingest.session.SessionStore;
import dev.stackroll.ingest.support.AsyncLoops;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Rebuilds from the journal a cut that a crash interrupted. Its events are indexed already. It
 * takes one lane at a time, because a worker's lanes may have had several owners before the
 * restart.
 */
public record CutReplay(
    Database database, AnalyticsRulesStore rules, WorkerExecutor decoders, int workers) {
  Future<PendingDeltas.SealedCut> rebuild(LaneLease.Lane lane) {
    var reader = new JournalReader(database, JournalIndexer.batchBytes(workers));
    // Each replay has its own sessions, so that a failed one leaves nothing behind.
    var sessions = new SessionStore(database, rules, workers);
    var deltas = new PendingDeltas();
    long[] read = new long[WriteRouting.LANES];
    long[] cut = new long[WriteRouting.LANES];
    read[lane.lane()] = lane.checkpoint().position();
    cut[lane.lane()] = lane.cut();
    Function<PendingDeltas, Boolean> addBatch =
        batch -> {
          deltas.add(batch);
          batch.copyPositionsTo(read);
          return !Arrays.equals(read, cut);
        };
    return AsyncLoops.whileTrue(
            () -> reader.read(read, cut).compose(rows -> sum(rows, sessions)).map(addBatch))
        .map(all -> deltas.seal());
  }

  private Future<PendingDeltas> sum(List<JournalRow> rows, SessionStore sessions) {
    return decoders
        .executeBlocking(() -> JournalEntry.allIn(rows), false)
        .compose(sessions::sessionize)
        .compose(
            entries ->
                decoders.executeBlocking(() -> PendingDeltas.sum(entries, rows, null), false));
  }
}
