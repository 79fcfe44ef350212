package dev.stackroll.rollup.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.rollup.measures.GroupedMeasures;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.RowDeltas;
import dev.stackroll.rollup.rows.Series;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The blocks must hold what a plain map of the same deltas holds. */
@Tag("stores")
class StoredBlocksTest {
  private static final long SEED = Long.getLong("stackroll.seed", 1);
  private static final Vertx VERTX = Vertx.vertx();
  private static final PostgresSettings POSTGRES =
      PostgresSettings.of(TestStores.shared().postgresUrl(), TestStores.shared().freshName());
  private static final Database DATABASE =
      Database.forKeyLookups(VERTX, POSTGRES, "test", 2, Duration.ofSeconds(30));
  private static final List<String> EVENTS = List.of("pageview", "$stack.error", "$stack.log");
  private static final List<String> BEGINNINGS = List.of("", "/a/", "/a/é", "/a/è", "\uD83D\uDE00");

  private final Random random = new Random(SEED);
  private final RowDeltas expected = new RowDeltas();

  @BeforeEach
  void empty() {
    Migrations.run(POSTGRES);
    execute("TRUNCATE hit_blocks");
  }

  @AfterAll
  static void close() {
    VERTX.close().await();
    TestStores.shared().drop(POSTGRES.schema());
  }

  @Test
  void rowsAddUpInAnyOrderAndExpireByProjectAndTier() {
    addRandomRows();
    assertThat(stored()).as("seed %d", SEED).isEqualTo(described(expected.ofKind(HitRow.class)));
    assertThat(number("SELECT count(*) FROM hit_blocks WHERE start > -9e18")).isGreaterThan(20);

    Instant cutoff = hour(10);
    new HitBlockStore(DATABASE).expire(1, RollupTier.HOUR, cutoff);
    expected
        .keys()
        .removeIf(
            key ->
                key instanceof HitRow.HitKey row
                    && row.series().projectId == 1
                    && row.tier() == RollupTier.HOUR
                    && row.bucket().isBefore(cutoff));
    assertThat(stored()).as("seed %d", SEED).isEqualTo(described(expected.ofKind(HitRow.class)));

    addRandomRows();
    assertThat(stored()).as("seed %d", SEED).isEqualTo(described(expected.ofKind(HitRow.class)));
  }

  @Test
  void aFloodOfTypesIsSpreadOverBlocksOfTheUsualSize() {
    Measures one = Measures.of(Map.of(SumMeasure.EVENTS, 1L));
    List<HitRow> rows = new ArrayList<>();
    for (int type = 0; type < 5_000; type++) {
      var series = new Series(1, 1, "$stack.t" + type, List.of());
      rows.add(new HitRow(new HitRow.HitKey(series, RollupTier.HOUR, hour(0)), one));
    }
    Lists.partition(rows, 1_000).forEach(StoredBlocksTest::add);

    assertThat(stored()).isEqualTo(described(rows));
    assertThat(number("SELECT max(length(sums)) FROM hit_blocks")).isLessThan(4_096);
  }

  @Test
  void formerRowsMoveOnceThroughAFailureAndWithTwoNodes() {
    execute(
        """
        CREATE TABLE rollups_7_hour_to_20260101 AS
        SELECT 2 AS definition, 'pageview'::text AS event, to_timestamp(n / 50 * 3600) AS bucket, 1 AS width,
          '/' || n % 50 AS value1, '\\x01000100000007'::bytea AS sketch, NULL::bytea AS aggregates, n::bigint AS events,
          0::bigint AS sessions, 0::bigint AS bounces, 0::bigint AS duration_millis, 0::bigint AS session_pageviews,
          0::bigint AS entrances, -1::bigint AS exits
        FROM generate_series(0, 8999) AS n
        """);
    execute("ALTER TABLE hit_blocks ADD CONSTRAINT broken CHECK (last_minute < 100 * 60)");
    var mover = new FormerRowMover(DATABASE);
    assertThatThrownBy(mover::moveAll).isInstanceOf(Problem.class);
    assertThat(stored()).isNotEmpty();
    execute("ALTER TABLE hit_blocks DROP CONSTRAINT broken");

    CompletableFuture<Void> otherNode = CompletableFuture.runAsync(mover::moveAll);
    mover.moveAll();
    otherNode.join();

    List<HitRow> rows = new ArrayList<>();
    for (int n = 0; n < 9_000; n++) {
      Measures measures = GroupedMeasures.visitors(new long[] {7L << Integer.SIZE});
      measures.add(Measures.of(Map.of(SumMeasure.EVENTS, (long) n, SumMeasure.EXITS, -1L)));
      var series = new Series(7, 2, "pageview", List.of("/" + n % 50));
      rows.add(new HitRow(new HitRow.HitKey(series, RollupTier.HOUR, hour(n / 50)), measures));
    }
    assertThat(stored()).isEqualTo(described(rows));
    assertThat(number("SELECT count(to_regclass('rollups_7_hour_to_20260101'))")).isZero();
  }

  /** Stored data outlives releases. If this fails, mend the code and not the values. */
  @Test
  void theEncodingIsPinned() {
    var series = new Series(7, 3, "pageview", Arrays.asList("/é", null, "/éa"));
    Measures measures = GroupedMeasures.visitors(new long[] {5L << Integer.SIZE});
    measures.add(Measures.of(Map.of(SumMeasure.EVENTS, 300L, SumMeasure.EXITS, -1L)));
    var key = new HitRow.HitKey(series, RollupTier.HOUR, hour(1));
    add(List.of(new HitRow(key, measures)));

    String columns =
        "SELECT concat_ws(' ', encode(text_bits, 'hex'), encode(sums, 'hex'), encode(details, 'hex')) FROM hit_blocks";
    assertThat(DATABASE.query(columns, Tuple.tuple(), row -> row.getString(0)).await())
        .containsExactly(
            "340101 0303"
                + "00032fc3a9"
                + "030161"
                + "00087061676576696577"
                + "7803010002"
                + "0141d80401 00000005");
    assertThat(BlockKey.of(key).place()).isEqualTo(16251527174L);
  }

  private void addRandomRows() {
    List<HitRow> deltas = Stream.generate(this::randomRow).limit(4_000).toList();
    deltas.forEach(expected::add);
    Lists.partition(deltas, 500).forEach(StoredBlocksTest::add);
  }

  private HitRow randomRow() {
    List<@Nullable String> values =
        Arrays.asList(
            random.nextInt(4) == 0 ? null : any(BEGINNINGS) + "x".repeat(random.nextInt(2) * 300),
            random.nextInt(8) == 0 ? Integer.toString(random.nextInt(100)) : null);
    int visitors = random.nextInt(200) == 0 ? 3_000 : random.nextInt(3);
    Measures measures = GroupedMeasures.visitors(random.longs(visitors).toArray());
    measures.add(any(List.of(SumMeasure.values())), random.nextLong() >> (8 + random.nextInt(56)));
    if (random.nextInt(10) == 0) {
      measures.add(GroupedMeasures.value("price", "EUR", random.nextInt(100) / 10.0, 1));
    }
    var series = new Series(1 + random.nextInt(2), 1, any(EVENTS), values);
    RollupTier tier = random.nextInt(8) == 0 ? RollupTier.MINUTE : RollupTier.HOUR;
    return new HitRow(new HitRow.HitKey(series, tier, hour(random.nextInt(-30, 30))), measures);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Instant hour(int sinceEpoch) {
    return Instant.EPOCH.plus(Duration.ofHours(sinceEpoch));
  }

  private static void add(List<HitRow> deltas) {
    DATABASE.transaction(transaction -> BlockEditor.add(transaction, deltas)).await();
  }

  private static Map<HitRow.HitKey, String> stored() {
    List<HitRow> rows = new ArrayList<>();
    for (Row block : DATABASE.query("TABLE hit_blocks", Tuple.tuple(), row -> row).await()) {
      BlockCursor.forEachRow(block, row -> rows.add(row.toHitRow(BlockKey.read(block))));
    }
    return described(rows);
  }

  /** This fails if a row is stored twice. */
  private static Map<HitRow.HitKey, String> described(List<HitRow> rows) {
    return rows.stream().collect(Collectors.toMap(HitRow::key, row -> described(row.measures())));
  }

  private static String described(Measures measures) {
    return Stream.of(SumMeasure.values()).map(measures::get).toList()
        + " "
        + Arrays.hashCode(measures.visitors().encode())
        + " "
        + Arrays.hashCode(measures.values().encode());
  }

  private static void execute(String sql) {
    DATABASE.execute(sql, Tuple.tuple()).await();
  }

  private static long number(String sql) {
    return DATABASE.query(sql, Tuple.tuple(), row -> row.getLong(0)).await().get(0);
  }
}
