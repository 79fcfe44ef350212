package dev.stackroll.search;

import com.google.common.collect.Lists;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.StackChanges;
import dev.stackroll.model.Stack;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;

/** Removes the events and copied rows of deleted stacks, which the join hides until then. */
final class EventPurge {
  private static final int STACKS_PER_RUN = 1_000;

  private final Elasticsearch elasticsearch;
  private final StackChanges changes;
  private final Deletions deletions;
  private final RollupGaps gaps;
  private final Clock clock;

  EventPurge(Elasticsearch elasticsearch, Database database, Clock clock) {
    this.clock = clock;
    this.elasticsearch = elasticsearch;
    changes = new StackChanges(database);
    deletions = new Deletions(elasticsearch);
    gaps = new RollupGaps(database);
  }

  /** Does a bounded part of what is due, and leaves the rest to the next call. */
  Future<Void> purgeSome() {
    return changes
        .purgeDue(STACKS_PER_RUN)
        .compose(stacks -> stacks.isEmpty() ? Future.succeededFuture() : purge(stacks));
  }

  // An event indexed after the refresh raises its stack's version, which keeps the purge due.
  private Future<Void> purge(List<Stack> stacks) {
    IndexNames names = elasticsearch.names();
    Condition theirs = Condition.oneOf(EventColumns.STACK, Lists.transform(stacks, Stack::id));
    return elasticsearch
        .refresh(names.events())
        .compose(
            refreshed ->
                deletions.eraseEvents(theirs, gaps, RollupGaps.Of.PROJECT_USERS, clock.instant()))
        .compose(
            events ->
                deletions
                    .find(names.rollups(), theirs)
                    .compose(rows -> deletions.delete(rows).map(Math.max(events, rows.size()))))
        .compose(
            largestBatch ->
                changes.markPurged(largestBatch < Deletions.BATCH ? stacks : List.of()));
  }
}
