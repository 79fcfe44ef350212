package dev.stackroll.search.query.stats;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.catalog.projects.ProjectRetentions;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.coverage.TileSums;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.SearchTestStores;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.stats.ValueCounter.Counts;
import dev.stackroll.search.query.stats.ValueCounter.ValueCount;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class ValueCounterTest {
  private static final int EVENTS = 3_000;
  private static final List<String> DATES = List.of("2026-02-27T10:00Z", "2026-03-02T10:00Z");

  @AutoClose private final SearchTestStores stores = new SearchTestStores();

  @Test
  void valuesThatAreGroupedAShareAtATimeGiveTheSameTotalsAndLeaders() {
    Map<String, ValueCount> expected = indexSkewedPages();
    List<ValueCount> leaders =
        expected.values().stream()
            .sorted(
                comparing(ValueCount::events)
                    .reversed()
                    .thenComparing(ValueCount::key, nullsLast(naturalOrder())))
            .limit(1_000)
            .toList();
    assertThat(expected).hasSizeGreaterThan(leaders.size());

    for (int maxValues : List.of(EVENTS, 400)) {
      assertThat(countPages(maxValues)).isEqualTo(new Counts(EVENTS, expected.size(), leaders));
    }
  }

  /** The events lie in two indices, and some have no page. */
  private Map<String, ValueCount> indexSkewedPages() {
    stores.prepare();
    Random random = new Random(1);
    Map<String, ValueCount> counts = new HashMap<>();
    List<StoredEvent> events = new ArrayList<>();
    for (int i = 0; i < EVENTS; i++) {
      StoredEvent stored = stores.event(1, DATES.get(random.nextInt(DATES.size())));
      String page = i % 100 == 0 ? null : "p" + (int) (Math.pow(random.nextDouble(), 3) * 5_000);
      stored.event().data().putObject("@request").put("path", page);
      events.add(stored);
      counts.merge(
          page,
          new ValueCount(page, 1, stored.event().date().toInstant().toEpochMilli()),
          (sum, one) ->
              new ValueCount(page, sum.events() + 1, Math.max(sum.latest(), one.latest())));
    }
    assertThat(stores.index(events)).isEmpty();
    stores.elasticsearch.refresh(stores.elasticsearch.names().events()).await();
    return counts;
  }

  private Counts countPages(int maxValues) {
    var scope = ProjectScope.of(1);
    var kept = new ProjectRetentions(stores.database).of(scope, Instant.EPOCH).await();
    var readScope =
        new ReadScope(
            scope,
            kept,
            new RollupGaps(stores.database),
            new TileSums(stores.vertx, stores.database));
    var esql = new EsqlRunner(stores.elasticsearch, QueryLimits.DEFAULT.timeout());
    var events = EventSelection.unfiltered(esql.names(), readScope, TimeRange.ALL);
    return new ValueCounter(esql, events, BreakdownField.of(StackBreakdown.By.PAGE), maxValues)
        .count()
        .await();
  }
}
