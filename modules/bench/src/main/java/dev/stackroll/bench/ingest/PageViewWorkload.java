package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import dev.stackroll.bench.PacedPosts;
import dev.stackroll.model.Ids;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.blocks.BlockCursor;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.rows.HitRowBuilder;
import dev.stackroll.rollup.rows.RowBuffer;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The page views of the {@link PageViewTraffic}, as they reach the analytics rows of some rules.
 */
record PageViewWorkload(List<SessionizedHit> views, AnalyticsRules rules)
    implements RollupWorkload {
  private static final int TIERS = 3;

  static PageViewWorkload withDefaultRules(int events) {
    var traffic = new PageViewTraffic(events);
    var decoder = new PageViewDecoder();
    Instant now = Instant.now();
    return new PageViewWorkload(
        IntStream.range(0, events)
            .mapToObj(
                n ->
                    decoder.decode(
                        Ids.eventId(now, 0, n + 1), PacedPosts.submissionOf(traffic.line(n))))
            .toList(),
        PageViewDecoder.RULES);
  }

  PageViewWorkload withIndexes() {
    List<RollupDefinition> all = new ArrayList<>(rules.definitions());
    PageViewsPart.INDEXES.forEach(
        (indexed, other) ->
            all.add(
                new RollupDefinition(
                    all.size() + 1,
                    Stream.of(indexed, other).sorted().toList(),
                    List.of(),
                    List.of(indexed),
                    rules.version(),
                    RollupDefinition.Coverage.ALL,
                    false,
                    false)));
    return new PageViewWorkload(
        views,
        new AnalyticsRules(
            rules.version(),
            rules.zone(),
            rules.sessionTimeout(),
            rules.sessionDimensions(),
            rules.retention(),
            all,
            all.size() + 1));
  }

  @Override
  public RowBuffer sum(int from, int to) {
    var hits = new HitRowBuilder();
    views.subList(from, to).forEach(view -> hits.add(view, rules));
    var rows = new RowBuffer();
    rows.add(hits);
    return rows;
  }

  /** Each definition that counts page views has each of them in an hour, a day and a month. */
  @Override
  public void checkRows(Database database, int events) {
    var stored = new LongAdder();
    database
        .query("SELECT * FROM hit_blocks", Tuple.tuple(), block -> block)
        .await()
        .forEach(
            block -> BlockCursor.forEachRow(block, row -> stored.add(row.sum(SumMeasure.EVENTS))));
    long definitions =
        rules.definitions().stream().filter(each -> each.countsEvent("pageview")).count();
    checkState(stored.sum() == TIERS * definitions * events, "The rows hold %s views", stored);
  }
}
