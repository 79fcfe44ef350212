package dev.stackroll.maintenance.backfill;

import co.elastic.clients.elasticsearch._types.FieldValue;
import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The raw events that a definition has missed. They are read by date, so a page touches few
 * buckets.
 */
final class MissedEvents {
  /**
   * A page is about 1 MB, and 40 MB if every event has all the dimensions and values that it may.
   */
  static final int PAGE_EVENTS = 1_000;

  private final Elasticsearch elasticsearch;
  private final Condition missed;

  MissedEvents(
      Elasticsearch elasticsearch, BackfillProgress backfill, RollupDefinition definition) {
    this.elasticsearch = elasticsearch;
    Condition hasStack = Condition.startsWith(HitColumns.NAME, Hit.STACKED_PREFIX);
    Condition named = Condition.oneOf(HitColumns.NAME, List.copyOf(definition.events()));
    // Any tracked event can move the session sums, which sit on page views.
    Condition tracked =
        Condition.all(
            Condition.not(hasStack),
            since(backfill.from().tracked()),
            definition.countsEvent(Hit.PAGEVIEW) ? Condition.always() : named);
    Condition stacked =
        Condition.all(
            hasStack,
            since(backfill.from().stacked()),
            definition.countsEvent(RollupDefinition.ANY_STACKED) ? Condition.always() : named);
    missed =
        Condition.all(
            Condition.is(EventColumns.PROJECT, Long.toString(backfill.projectId())),
            Condition.between(HitColumns.RULES, 0, definition.sinceVersion() - 1),
            Condition.any(tracked, stacked));
  }

  Future<Long> count() {
    return elasticsearch
        .search(search -> Searches.counting(search, elasticsearch.names().rawEvents(), missed))
        .map(Searches::totalOf);
  }

  /** A page that is not full is the last. */
  Future<List<SessionizedHit>> page(BackfillProgress.@Nullable Place after) {
    List<FieldValue> last =
        after == null
            ? List.of()
            : List.of(FieldValue.of(after.date().toEpochMilli()), FieldValue.of(after.id()));
    return elasticsearch
        .search(
            search ->
                Searches.byDateAndId(search, last)
                    .index(elasticsearch.names().rawEvents())
                    .query(QueryDsl.of(missed))
                    .source(
                        source -> source.filter(only -> only.includes(HitDocument.sourceFields())))
                    .size(PAGE_EVENTS))
        .map(found -> Searches.documentsIn(found).stream().map(HitDocument::read).toList());
  }

  private static Condition since(Instant first) {
    return Condition.between(
        EventColumns.DATE, first.toEpochMilli(), TimeRange.LATEST.toEpochMilli() - 1);
  }
}
