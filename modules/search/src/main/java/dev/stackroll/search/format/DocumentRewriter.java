package dev.stackroll.search.format;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch.core.BulkRequest;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.format.IndexFormat.Rewrite;
import dev.stackroll.search.format.IndexFormat.Step;
import dev.stackroll.search.format.RewriteProgress.LastEvent;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives stored events the fields of a new format, a batch at a time, by making each document again
 * from what it holds.
 *
 * <p>A document is replaced only if nothing has written it since it was read, so an erased or
 * amended event is never overwritten. Such a conflict needs no retry: the nodes of a cluster all
 * run one release, so the other writer has either removed the event or used the new format.
 */
public record DocumentRewriter(
    Vertx vertx,
    Elasticsearch elasticsearch,
    RewriteProgress progress,
    IndexFormat format,
    int batchSize) {

  /** The marker of an erased event has no project. */
  private static final Condition NOT_A_MARKER = Condition.exists(EventColumns.PROJECT);

  /** Rewrites the next batch of the oldest unfinished step. Gives false if no step was left. */
  public Future<Boolean> rewriteNextBatch() {
    return rewriteNextBatchOf(format.steps());
  }

  private Future<Boolean> rewriteNextBatchOf(List<Step> steps) {
    if (steps.isEmpty()) {
      return Future.succeededFuture(false);
    }
    Step step = steps.get(0);
    return progress
        .isFinished(step.format())
        .compose(
            finished ->
                finished
                    ? rewriteNextBatchOf(steps.subList(1, steps.size()))
                    : rewriteBatch(step).map(true));
  }

  private Future<Void> rewriteBatch(Step step) {
    if (step.rewrite() == Rewrite.NOTHING) {
      return progress.finish(step.format());
    }
    IndexNames names = elasticsearch.names();
    String indices = step.rewrite() == Rewrite.EVENTS ? names.events() : names.rawEvents();
    return progress
        .lastEvent(step.format())
        .compose(last -> readBatch(indices, last))
        .compose(batch -> write(batch).compose(written -> recordProgress(step, indices, batch)));
  }

  /** The first search follows a refresh, so that it misses none of the former release's writes. */
  private Future<List<Hit<JsonNode>>> readBatch(String indices, Optional<LastEvent> last) {
    return last.isPresent()
        ? search(
            indices,
            List.of(FieldValue.of(last.get().dateMillis()), FieldValue.of(last.get().id())))
        : elasticsearch.refresh(indices).compose(refreshed -> search(indices, List.of()));
  }

  private Future<List<Hit<JsonNode>>> search(String indices, List<FieldValue> after) {
    return elasticsearch
        .search(
            search ->
                Searches.byDateAndId(search, after)
                    .index(indices)
                    .query(QueryDsl.of(NOT_A_MARKER))
                    .seqNoPrimaryTerm(true)
                    .size(batchSize))
        .map(found -> found.hits().hits());
  }

  private Future<Void> write(List<Hit<JsonNode>> batch) {
    return vertx
        .executeBlocking(() -> replacementsFor(batch), false)
        .compose(items -> elasticsearch.bulkOrFail(new BulkRequest.Builder(), items));
  }

  /** A write raises the version, which in a cluster is an epoch, so none is made without need. */
  private List<BulkItem> replacementsFor(List<Hit<JsonNode>> batch) {
    List<BulkItem> replacements = new ArrayList<>();
    for (Hit<JsonNode> found : batch) {
      JsonNode stored = requireNonNull(found.source());
      StoredEvent event =
          stored.has(EventColumns.PAYLOAD.name()) ? EventColumns.read(stored) : null;
      byte[] document = format.document(HitDocument.read(stored), event);
      if (!HitDocument.sayTheSame(Json.read(document), stored)) {
        replacements.add(BulkItem.replaceIfUnchanged(found, document));
      }
    }
    return replacements;
  }

  /** Readers rely on the new fields once the step has finished, so a refresh must come first. */
  private Future<Void> recordProgress(Step step, String indices, List<Hit<JsonNode>> batch) {
    if (batch.size() < batchSize) {
      return elasticsearch.refresh(indices).compose(refreshed -> progress.finish(step.format()));
    }
    List<FieldValue> last = batch.get(batchSize - 1).sort();
    return progress.advance(
        step.format(), new LastEvent(last.get(0).longValue(), last.get(1).stringValue()));
  }
}
