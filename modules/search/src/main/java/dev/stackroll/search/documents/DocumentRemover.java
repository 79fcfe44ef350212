package dev.stackroll.search.documents;

import static dev.stackroll.search.client.Elasticsearch.refreshingBulk;
import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.query_dsl.FieldAndFormat;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.stackroll.model.Json;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** Deletes by search and bulk, since the private node has no {@code _delete_by_query}. */
public record DocumentRemover(Elasticsearch elasticsearch) {
  /** Where a document is stored. */
  public record DocumentAddress(String index, String id) {
    /** Gives the place of a raw event under its alias, whether or not the event has got there. */
    public static DocumentAddress ofEvent(String alias, String id, Instant date, Instant arrival) {
      return new DocumentAddress(IndexNames.indexOf(alias, date, arrival), id);
    }
  }

  /** A status change waits for the copier's purge of one batch, so a batch must be quick. */
  public static final int BATCH_SIZE = 5_000;

  /** Finds up to a batch of the documents that met the condition at the last refresh. */
  public Future<List<DocumentAddress>> find(String indices, Condition condition) {
    return search(indices, condition).map(DocumentRemover::addressesOf);
  }

  /**
   * {@linkplain #erase Erases} up to a batch of events with a stack, and gives their number. Their
   * rollups go on counting them, so their buckets are first recorded as gaps.
   */
  public Future<Integer> eraseStackedEvents(
      Condition condition, RollupGaps gaps, RollupGaps.Affects spoiled, Instant now) {
    return search(
            elasticsearch.names().events(), condition, EventColumns.PROJECT, EventColumns.DATE)
        .compose(
            hits ->
                gaps.add(spoiled, datesByProject(hits))
                    .compose(recorded -> erase(addressesOf(hits), now))
                    .map(hits.size()));
  }

  public Future<Void> delete(List<DocumentAddress> documents) {
    List<BulkItem> items =
        documents.stream().map(each -> BulkItem.delete(each.index(), each.id())).toList();
    return elasticsearch.bulkOrFail(refreshingBulk(), items);
  }

  /**
   * Replaces raw events with blank markers, which hold only their own date of arrival. A write that
   * timed out may still reach Elasticsearch much later, and Elasticsearch remembers a plain
   * deletion for only a minute.
   */
  public Future<Void> erase(List<DocumentAddress> events, Instant now) {
    return elasticsearch.bulkOrFail(refreshingBulk(), markers(events, now));
  }

  /**
   * Puts markers in the places of events that their index has refused, so that no replay can index
   * them. An index may refuse even the marker, since it then cannot take the event either.
   */
  public Future<Void> eraseDeadLetters(List<DocumentAddress> events, Instant now) {
    return elasticsearch
        .bulk(refreshingBulk(), markers(events, now))
        .map(failures -> failures.stream().filter(failure -> !failure.permanent()).toList())
        .compose(BulkFailure::requireNone);
  }

  /** Matches the markers that {@link #erase} had left by that time. */
  public static Condition markersUpTo(Instant last) {
    return Condition.all(
        Condition.not(Condition.exists(EventColumns.PROJECT)),
        Condition.between(EventColumns.ARRIVAL, 0L, last.toEpochMilli()));
  }

  private Future<List<Hit<JsonNode>>> search(
      String indices, Condition condition, Column... columns) {
    List<FieldAndFormat> fields =
        Arrays.stream(columns)
            .map(column -> FieldAndFormat.of(of -> of.field(column.name())))
            .toList();
    return elasticsearch
        .search(
            search ->
                search
                    .index(indices)
                    .query(QueryDsl.of(condition))
                    .source(source -> source.fetch(false))
                    .docvalueFields(fields)
                    .sort(sort -> sort.doc(inIndexOrder -> inIndexOrder))
                    .trackTotalHits(total -> total.enabled(false))
                    .size(BATCH_SIZE))
        .map(found -> found.hits().hits());
  }

  private static List<BulkItem> markers(List<DocumentAddress> events, Instant now) {
    byte[] marker = Json.bytes(Json.object().put(EventColumns.ARRIVAL.name(), now.toEpochMilli()));
    return events.stream()
        .map(each -> BulkItem.indexFinalVersion(each.index(), each.id(), marker))
        .toList();
  }

  private static List<DocumentAddress> addressesOf(List<Hit<JsonNode>> hits) {
    return hits.stream()
        .map(hit -> new DocumentAddress(hit.index(), requireNonNull(hit.id())))
        .toList();
  }

  private static Multimap<Long, Instant> datesByProject(List<Hit<JsonNode>> hits) {
    Multimap<Long, Instant> dates = ArrayListMultimap.create();
    for (Hit<JsonNode> hit : hits) {
      dates.put(
          number(hit, EventColumns.PROJECT), Instant.ofEpochMilli(number(hit, EventColumns.DATE)));
    }
    return dates;
  }

  private static long number(Hit<JsonNode> hit, Column column) {
    return requireNonNull(hit.fields().get(column.name())).to(long[].class)[0];
  }
}
