package dev.stackroll.analytics.query.raw;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.parse.DimensionFilterParser;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Json;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.ReadMemory;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lists a project's raw tracked events, oldest first. It may be used from any verticle. */
public record TrackedEventPages(
    Vertx vertx,
    Elasticsearch elasticsearch,
    AnalyticsRulesStore rulesStore,
    ProjectSettings settings,
    QueryLimits queryLimits) {
  private static final int PAGE_SIZE = 1_000;

  /** An event is this large if it has all the dimensions and values that it may by default. */
  private static final long MAX_EVENT_BYTES = 40_000;

  /** A page may be empty and still have a next one. The cursor is null for the first page. */
  public Future<Page<SessionizedHit>> after(
      long projectId, ReadSelection selection, @Nullable String cursor) {
    return FilterRules.of(projectId, settings, queryLimits)
        .map(rules -> DimensionFilterParser.parse(selection.filter(), rules))
        .compose(filter -> read(projectId, selection, filter, cursor));
  }

  private Future<Page<SessionizedHit>> read(
      long projectId, ReadSelection selection, DimensionFilter filter, @Nullable String cursor) {
    var esql = new EsqlRunner(elasticsearch, queryLimits.timeout());
    return rulesStore
        .current(projectId)
        .compose(
            rules -> {
              TimeRange range =
                  TimeParser.range(selection.time(), selection.now(), selection.zone())
                      .from(rules.retention().tracked().cutoff(selection.now()));
              var timeline = new Timeline(range, selection.zone(), null, List.of());
              UnaryOperator<SearchRequest.Builder> nextEvents =
                  search ->
                      Searches.byDateAndId(search, lastEventOf(cursor))
                          .index(esql.names().hits())
                          .query(query(projectId, range, filter))
                          .size(PAGE_SIZE);
              return ReadMemory.of(vertx)
                  .withShare(
                      PAGE_SIZE,
                      share ->
                          share
                              .reserve(PAGE_SIZE * MAX_EVENT_BYTES)
                              .compose(reserved -> esql.search(nextEvents))
                              .map(found -> page(Searches.documentsIn(found), filter, timeline)));
            });
  }

  private static Query query(long projectId, TimeRange range, DimensionFilter filter) {
    List<Condition> parts =
        new ArrayList<>(RawEventFilter.of(filter, RawScan.EVERY_EVENT).conjuncts());
    parts.removeIf(part -> !QueryDsl.isShallowEnough(part));
    parts.add(Condition.is(EventColumns.PROJECT, Long.toString(projectId)));
    parts.add(RawEventFilter.during(EventColumns.DATE, range));
    return QueryDsl.of(Condition.all(parts));
  }

  private static Page<SessionizedHit> page(
      List<JsonNode> documents, DimensionFilter filter, Timeline timeline) {
    List<SessionizedHit> found = new ArrayList<>();
    long bytes = 0;
    while (found.size() < documents.size() && bytes < Page.MAX_BYTES) {
      JsonNode document = documents.get(found.size());
      bytes += Json.bytes(document).length;
      found.add(HitDocument.read(document));
    }
    boolean mayGoOn = found.size() < documents.size() || found.size() == PAGE_SIZE;
    Predicate<Hit> passes =
        hit -> filter.holds(timeline.withTimeDimensions(hit.time(), hit.dimensions()::get));
    List<SessionizedHit> hits = found.stream().filter(each -> passes.test(each.hit())).toList();
    return new Page<>(hits, null, mayGoOn ? cursorAfter(found.get(found.size() - 1)) : null, null);
  }

  private static String cursorAfter(SessionizedHit last) {
    return Json.array().add(last.hit().time().toEpochMilli()).add(last.id()).toString();
  }

  private static List<FieldValue> lastEventOf(@Nullable String cursor) {
    return cursor == null
        ? List.of()
        : Json.read(cursor).valueStream().map(FieldValue::of).toList();
  }
}
