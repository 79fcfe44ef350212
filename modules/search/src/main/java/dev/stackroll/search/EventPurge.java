package dev.stackroll.search;

import com.google.common.collect.Lists;
import dev.stackroll.catalog.StackChanges;
import dev.stackroll.model.Stack;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;

/** Removes the events of deleted stacks, which the join hides until then. */
final class EventPurge {
  private static final int STACKS_A_STEP = 1_000;

  private final Elasticsearch elasticsearch;
  private final StackChanges changes;
  private final Deletions deletions;
  private final String events;

  EventPurge(Elasticsearch elasticsearch, StackChanges changes) {
    this.elasticsearch = elasticsearch;
    this.changes = changes;
    deletions = new Deletions(elasticsearch);
    events = elasticsearch.names().events();
  }

  /** Does a bounded part of what is due. */
  Future<Void> step() {
    return changes
        .purgeDue(STACKS_A_STEP)
        .compose(stacks -> stacks.isEmpty() ? Future.succeededFuture() : purge(stacks));
  }

  // An event indexed after the refresh raises its stack's version, which keeps the purge due.
  private Future<Void> purge(List<Stack> stacks) {
    return elasticsearch
        .refresh(events)
        .compose(
            refreshed ->
                deletions.find(
                    events,
                    Condition.oneOf(EventColumns.STACK, Lists.transform(stacks, Stack::id))))
        .compose(
            found ->
                deletions
                    .delete(found)
                    .map(found.size() < Deletions.BATCH ? stacks : List.<Stack>of()))
        .compose(changes::markPurged);
  }
}
