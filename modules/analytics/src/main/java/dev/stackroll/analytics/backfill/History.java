package dev.stackroll.analytics.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.Reply;
import dev.stackroll.search.hits.HitDocument;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The raw events that a definition has missed. They are read by date, so a page touches few
 * buckets.
 */
final class History {
  /** About 1 MB, and 40 MB if every event has all the dimensions and values that it may. */
  static final int PAGE_EVENTS = 1_000;

  private final Elasticsearch elasticsearch;
  private final ObjectNode query;

  History(Elasticsearch elasticsearch, Backfill build, Definition definition) {
    this.elasticsearch = elasticsearch;
    query = Json.object();
    ObjectNode bool = query.putObject("bool").put("minimum_should_match", 1);
    ArrayNode filters = bool.putArray("filter");
    filters.addObject().putObject("term").put("project_id", Long.toString(build.projectId()));
    filters
        .addObject()
        .putObject("range")
        .putObject("hit.rules")
        .put("lt", definition.sinceVersion());

    ArrayNode kinds = bool.putArray("should");
    // Any tracked event can move the session sums, which sit on page views.
    ObjectNode tracked =
        ofKind(kinds, build.from().tracked(), definition.admits(Hit.PAGEVIEW), definition);
    tracked.withArray("must_not").add(stacked());
    ObjectNode stacked =
        ofKind(
            kinds, build.from().stacked(), definition.admits(Definition.ANY_STACKED), definition);
    stacked.withArray("filter").add(stacked());
  }

  private static ObjectNode ofKind(
      ArrayNode kinds, Instant from, boolean whateverTheName, Definition definition) {
    ObjectNode kind = kinds.addObject().putObject("bool");
    ArrayNode filters = kind.putArray("filter");
    filters.addObject().putObject("range").putObject("date").put("gte", from.toEpochMilli());
    if (!whateverTheName) {
      definition.events().forEach(filters.addObject().putObject("terms").putArray("hit.name")::add);
    }
    return kind;
  }

  private static ObjectNode stacked() {
    return Json.object().set("prefix", Json.object().put("hit.name", Hit.STACKED));
  }

  Future<Long> count() {
    return search(Json.object().put("size", 0).put("track_total_hits", true))
        .map(found -> found.requiredAt("/hits/total/value").asLong());
  }

  /** A page that is not full is the last. */
  Future<List<CountedHit>> page(Backfill.@Nullable Place after) {
    ObjectNode search = Json.object().put("size", PAGE_EVENTS).put("track_total_hits", false);
    search.putArray("sort").add("date").add("id");
    HitDocument.sourceFields().forEach(search.putArray("_source")::add);
    if (after != null) {
      search.putArray("search_after").add(after.date().toEpochMilli()).add(after.id());
    }
    return search(search)
        .map(
            found ->
                found
                    .requiredAt("/hits/hits")
                    .valueStream()
                    .map(hit -> HitDocument.read(hit.required("_source")))
                    .toList());
  }

  private Future<JsonNode> search(ObjectNode search) {
    IndexNames names = elasticsearch.names();
    String path = "/" + names.rawEvents() + "/_search?allow_partial_search_results=false";
    return elasticsearch
        .call(HttpMethod.POST, path, search.set("query", query))
        .map(Reply::fromAllShards);
  }
}
