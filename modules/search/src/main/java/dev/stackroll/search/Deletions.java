package dev.stackroll.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.stackroll.model.Json;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** Deletes by search and bulk, since the private node has no {@code _delete_by_query}. */
public final class Deletions {
  /** A document that is to go. */
  public record Found(String index, String id) {
    /** Where a raw event belongs under its alias, whether or not it has got there. */
    public static Found ofEvent(String alias, String id, Instant date, Instant arrival) {
      return new Found(IndexNames.indexOf(alias, date, arrival), id);
    }
  }

  /** Small enough that a status change, which waits for a step of the copier, stays quick. */
  public static final int BATCH = 5_000;

  private final Elasticsearch elasticsearch;

  public Deletions(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
  }

  /** Up to a batch of the documents that met the condition at the last refresh. */
  public Future<List<Found>> find(String indices, Condition condition) {
    return search(indices, condition).map(Deletions::found);
  }

  /**
   * {@linkplain #erase Erases} up to a batch of events with a stack, which their rollups go on
   * counting, and gives their number.
   */
  public Future<Integer> eraseEvents(
      Condition condition, RollupGaps gaps, RollupGaps.Of spoiled, Instant now) {
    return search(
            elasticsearch.names().events(), condition, EventColumns.PROJECT, EventColumns.DATE)
        .compose(
            hits -> {
              Multimap<Long, Instant> dates = ArrayListMultimap.create();
              hits.forEach(
                  hit ->
                      dates.put(
                          number(hit, EventColumns.PROJECT),
                          Instant.ofEpochMilli(number(hit, EventColumns.DATE))));
              return gaps.add(spoiled, dates)
                  .compose(noted -> erase(found(hits), now))
                  .map(hits.size());
            });
  }

  private Future<JsonNode> search(String indices, Condition condition, Column... columns) {
    ObjectNode search = Json.object().put("size", BATCH).put("_source", false).put("sort", "_doc");
    search.put("track_total_hits", false).set("query", QueryDsl.of(condition));
    Arrays.stream(columns).map(Column::name).forEach(search.putArray("docvalue_fields")::add);
    return elasticsearch
        .call(
            HttpMethod.POST, "/" + indices + "/_search?allow_partial_search_results=false", search)
        .map(result -> Reply.fromAllShards(result).at("/hits/hits"));
  }

  private static long number(JsonNode hit, Column column) {
    return Long.parseLong(hit.required("fields").required(column.name()).required(0).asText());
  }

  /** No search finds them afterwards. */
  public Future<Void> delete(List<Found> documents) {
    List<BulkItem> items =
        documents.stream().map(each -> BulkItem.delete(each.index(), each.id())).toList();
    return elasticsearch.bulkOrFail(items, "&refresh=true");
  }

  /**
   * Replaces raw events with blank markers, which hold only their own date of arrival. A write that
   * timed out may still reach the engine much later, and the engine remembers a plain deletion for
   * only a minute.
   */
  public Future<Void> erase(List<Found> events, Instant now) {
    return elasticsearch.bulkOrFail(markers(events, now), "&refresh=true");
  }

  /**
   * The same for events that their index has refused. An index that refuses even the marker cannot
   * take the event either.
   */
  public Future<Void> forestall(List<Found> events, Instant now) {
    return elasticsearch
        .bulk(markers(events, now), "&refresh=true")
        .compose(
            failures ->
                failures.stream().allMatch(BulkFailure::permanent)
                    ? Future.succeededFuture()
                    : Future.failedFuture(BulkFailure.asProblem(failures)));
  }

  private static List<BulkItem> markers(List<Found> events, Instant now) {
    byte[] marker = Json.bytes(Json.object().put(EventColumns.ARRIVAL.name(), now.toEpochMilli()));
    return events.stream()
        .map(each -> BulkItem.indexForGood(each.index(), each.id(), marker))
        .toList();
  }

  /** The markers that {@link #erase} had left by then. */
  public static Condition markersUpTo(Instant last) {
    return Condition.all(
        Condition.not(Condition.exists(EventColumns.PROJECT)),
        Condition.between(EventColumns.ARRIVAL, 0L, last.toEpochMilli()));
  }

  private static List<Found> found(JsonNode hits) {
    return hits.valueStream()
        .map(hit -> new Found(hit.required("_index").asText(), hit.required("_id").asText()))
        .toList();
  }
}
