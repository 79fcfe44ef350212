package dev.stackroll.search.copier;

import com.google.common.collect.Lists;
import dev.stackroll.catalog.stacks.StackChanges;
import dev.stackroll.model.Stack;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;

/** Removes the events and copied rows of deleted stacks, which the join hides until then. */
record DeletedStackPurge(
    Elasticsearch elasticsearch, StackChanges changes, RollupGaps gaps, Clock clock) {
  private static final int STACKS_PER_RUN = 1_000;

  /** Does a bounded part of what is due, and leaves the rest to the next call. */
  Future<Void> purgeSome() {
    return changes
        .purgeDue(STACKS_PER_RUN)
        .compose(stacks -> stacks.isEmpty() ? Future.succeededFuture() : purge(stacks));
  }

  // An event indexed after the refresh raises its stack's version, which keeps the purge due.
  private Future<Void> purge(List<Stack> stacks) {
    IndexNames names = elasticsearch.names();
    var remover = new DocumentRemover(elasticsearch);
    Condition theirs = Condition.oneOf(EventColumns.STACK, Lists.transform(stacks, Stack::id));
    return elasticsearch
        .refresh(names.events())
        .compose(
            refreshed ->
                remover.eraseStackedEvents(
                    theirs, gaps, RollupGaps.Affects.PROJECT_USERS, clock.instant()))
        .compose(
            events ->
                remover
                    .find(names.rollups(), theirs)
                    .compose(rows -> remover.delete(rows).map(Math.max(events, rows.size()))))
        .compose(
            largestBatch ->
                changes.markPurged(largestBatch < DocumentRemover.BATCH_SIZE ? stacks : List.of()));
  }
}
