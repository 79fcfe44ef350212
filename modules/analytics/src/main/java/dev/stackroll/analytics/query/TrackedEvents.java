package dev.stackroll.analytics.query;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.parse.DimensionFilterParser;
import dev.stackroll.analytics.query.raw.RawEventFilter;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.Json;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a project's raw tracked events, oldest first. It may be used from any verticle. */
public final class TrackedEvents {
  private static final int PAGE_SIZE = 1_000;

  private final Elasticsearch elasticsearch;
  private final AnalyticsRules analyticsRules;
  private final QueryLimits queryLimits;

  public TrackedEvents(
      Elasticsearch elasticsearch, AnalyticsRules analyticsRules, QueryLimits queryLimits) {
    this.elasticsearch = elasticsearch;
    this.analyticsRules = analyticsRules;
    this.queryLimits = queryLimits;
  }

  /** A page may be empty and still have a next one. The cursor is null for the first page. */
  public Future<Page<CountedHit>> after(
      long projectId, Selection selection, @Nullable String cursor) {
    DimensionFilter filter = DimensionFilterParser.parse(selection.filter(), queryLimits.filter());
    var engine = new Engine(elasticsearch, queryLimits.timeout());
    return analyticsRules
        .current(projectId)
        .compose(
            rules -> {
              TimeRange range =
                  TimeParser.range(selection.time(), selection.now(), selection.zone())
                      .from(rules.retention().tracked().cutoff(selection.now()));
              var timeline = new Timeline(range, selection.zone(), null, List.of());
              return engine
                  .search(
                      search ->
                          Searches.byDateAndId(search, lastEventOf(cursor))
                              .index(engine.names().hits())
                              .query(query(projectId, range, filter))
                              .size(PAGE_SIZE))
                  .map(found -> page(Searches.documentsIn(found), filter, timeline));
            });
  }

  private static Query query(long projectId, TimeRange range, DimensionFilter filter) {
    List<Condition> parts =
        new ArrayList<>(
            RawEventFilter.of(filter, RawScan.EVERY_EVENT).conjuncts().stream()
                .filter(QueryDsl::isShallowEnough)
                .toList());
    parts.add(Condition.is(EventColumns.PROJECT, Long.toString(projectId)));
    parts.add(RawEventFilter.during(EventColumns.DATE, range));
    return QueryDsl.of(Condition.all(parts));
  }

  private static Page<CountedHit> page(
      List<JsonNode> documents, DimensionFilter filter, Timeline timeline) {
    List<CountedHit> found = documents.stream().map(HitDocument::read).toList();
    List<CountedHit> hits =
        found.stream()
            .filter(
                each ->
                    filter.holds(
                        timeline.withTimeDimensions(
                            each.hit().time(), each.hit().dimensions()::get)))
            .toList();
    return new Page<>(
        hits, null, found.size() < PAGE_SIZE ? null : cursorAfter(found.get(PAGE_SIZE - 1)), null);
  }

  private static String cursorAfter(CountedHit last) {
    return Json.array().add(last.hit().time().toEpochMilli()).add(last.id()).toString();
  }

  private static List<FieldValue> lastEventOf(@Nullable String cursor) {
    return cursor == null
        ? List.of()
        : Json.read(cursor).valueStream().map(FieldValue::of).toList();
  }
}
