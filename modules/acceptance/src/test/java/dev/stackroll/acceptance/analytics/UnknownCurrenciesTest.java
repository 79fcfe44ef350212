package dev.stackroll.acceptance.analytics;

import static dev.stackroll.acceptance.analytics.AnalyticsProject.at;
import static dev.stackroll.acceptance.analytics.AnalyticsProject.sources;
import static dev.stackroll.acceptance.analytics.CurrenciesTest.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.rollup.blocks.BlockEditor;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSum;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.rows.HitRow;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads rollup rows as schema 13 wrote them, with one sum for all the currencies of a value. */
@Tag("stores")
class UnknownCurrenciesTest {
  private static final LocalDate EXPIRED = AnalyticsProject.daysAgo(200);
  private static final LocalDate KEPT = AnalyticsProject.daysAgo(5);
  private static final LocalDate SINCE_UPGRADE = AnalyticsProject.daysAgo(2);

  @AutoClose
  private static final DirectStoreAccess STORES = new DirectStoreAccess(TestServer.shared());

  private final ApiClient admin = TestServer.shared().admin();
  private final ApiClient.TestProject shop = admin.createProject("Shop", "UTC");

  UnknownCurrenciesTest() {
    admin.retain(shop, "tracked_events", 90);
  }

  @Test
  void oneCurrencyKeepsItsWholeHistoryInRollupRows() {
    sell(EXPIRED, 100, "EUR");
    sell(KEPT, 10, "eur");
    storeAsSchema13();
    sell(KEPT, 1, "EUR");

    JsonNode all = revenueSince(EXPIRED);
    assertThat(all.at("/totals/sum:revenue")).isEqualTo(json("111"));
    assertThat(all.at("/by_currency/sum:revenue")).isEqualTo(json("{'EUR':111}"));
    assertThat(sources(all)).doesNotContain("raw");
    assertThat(all.at("/plan/warnings")).isEmpty();
    assertThat(all.at("/plan/notices/0").asText()).contains("without their currency");
    assertThat(revenueSince(KEPT).at("/plan/notices")).isEmpty();
  }

  @Test
  void aSumThatNoRawEventVouchesForHasAWarning() {
    sell(EXPIRED, 100, "EUR");
    storeAsSchema13();

    JsonNode reply = revenueSince(EXPIRED);
    assertThat(reply.at("/totals/sum:revenue")).isEqualTo(json("100"));
    assertThat(reply.at("/plan/warnings/0").asText()).contains("without their currency");
  }

  @Test
  void noCurrencyReadsAsItDid() {
    sell(KEPT, 10, "");
    storeAsSchema13();
    sell(SINCE_UPGRADE, 1, "");

    JsonNode reply = revenueSince(KEPT);
    assertThat(reply.at("/totals/sum:revenue")).isEqualTo(json("11"));
    assertThat(reply.findValues("by_currency")).isEmpty();
    assertThat(sources(reply)).doesNotContain("raw");
  }

  @Test
  void oneCurrencyThatSomeEventsLeaveOutKeepsItsPlainSum() {
    sell(EXPIRED, 100, "EUR");
    sell(KEPT, 10, "EUR");
    sell(KEPT, 1, "");
    storeAsSchema13();

    JsonNode reply = revenueSince(EXPIRED);
    assertThat(reply.at("/totals/sum:revenue")).isEqualTo(json("111"));
    assertThat(reply.at("/by_currency/sum:revenue")).isEqualTo(json("{'EUR':10,'none':101}"));
    assertThat(reply.at("/plan/warnings")).isEmpty();
    assertThat(revenueSince(KEPT, "rollups").at("/totals/sum:revenue")).isEqualTo(json("11"));
  }

  @Test
  void rawEventsReplaceEveryDayThatTheyReachInAMonth() {
    LocalDate firstKept = AnalyticsProject.daysAgo(90);
    sell(firstKept.minusDays(1), 5, "EUR");
    sell(firstKept, 10, "EUR");
    sell(firstKept, 1000, "JPY");
    storeAsSchema13();

    assertThat(revenueSince(EXPIRED).at("/by_currency/sum:revenue"))
        .isEqualTo(json("{'EUR':10,'JPY':1000,'unknown':5}"));
  }

  @Test
  void rawEventsReplaceMixedSumsAndTheRestIsShownApart() {
    sell(EXPIRED, 20, "EUR");
    sell(EXPIRED, 2000, "JPY");
    sell(KEPT, 10, "EUR");
    sell(KEPT, 1000, "JPY");
    storeAsSchema13();
    sell(KEPT, 1, "EUR");
    sell(SINCE_UPGRADE, 5, "JPY");

    JsonNode recent = revenueSince(KEPT);
    assertThat(recent.at("/by_currency/sum:revenue")).isEqualTo(json("{'EUR':11,'JPY':1005}"));
    assertThat(recent.at("/plan/warnings")).isEmpty();
    assertThat(sources(recent)).startsWith("raw").hasSizeGreaterThan(1);
    assertThat(sources(revenueSince(SINCE_UPGRADE))).doesNotContain("raw");

    JsonNode all = revenueSince(EXPIRED);
    assertThat(all.get("totals")).isEqualTo(json("{'sum:revenue':null,'events':6}"));
    assertThat(all.at("/by_currency/sum:revenue"))
        .isEqualTo(json("{'EUR':11,'JPY':1005,'unknown':2020}"));
    assertThat(all.at("/plan/warnings/0").asText()).contains("may mix currencies");

    JsonNode ofRollups = revenueSince(KEPT, "rollups");
    assertThat(ofRollups.at("/by_currency/sum:revenue"))
        .isEqualTo(json("{'EUR':1,'JPY':5,'unknown':1010}"));
    assertThat(ofRollups.at("/plan/warnings")).isNotEmpty();
  }

  @Test
  void rowsThatHaveTheDimensionKnowTheirCurrency() {
    admin
        .post(
            shop.path("analytics/definitions"),
            Map.of("dimensions", List.of("dimensions.currency")))
        .expect(201);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                !admin
                    .get(shop.path("analytics/definitions"))
                    .column("state")
                    .contains("building"));
    sell(KEPT, 10, "EUR");
    sell(KEPT, 1000, "JPY");
    storeAsSchema13();

    Map<String, Object> query =
        Map.of(
            "event",
            "sale",
            "metrics",
            List.of("sum:revenue"),
            "source",
            "rollups",
            "filter",
            "dimensions.currency:JPY");
    JsonNode reply = admin.post(shop.path("analytics/query"), query).expect(200).json();
    assertThat(reply.at("/by_currency/sum:revenue")).isEqualTo(json("{'JPY':1000}"));
    assertThat(reply.at("/plan/warnings")).isEmpty();
  }

  private void sell(LocalDate day, int revenue, String currency) {
    Map<String, Object> sale =
        Map.of(
            "name",
            "sale",
            "date",
            at(day, "12:00").toString(),
            "values",
            Map.of("revenue", revenue),
            "dimensions",
            currency.isEmpty() ? Map.of() : Map.of("currency", currency));
    admin.as(shop.serverKey()).post("track", sale).expect(202);
  }

  private JsonNode revenueSince(LocalDate first) {
    return revenueSince(first, "auto");
  }

  private JsonNode revenueSince(LocalDate first, String source) {
    admin.flush();
    Map<String, Object> query =
        Map.of(
            "event",
            "sale",
            "time",
            first + ".." + SINCE_UPGRADE,
            "metrics",
            List.of("sum:revenue", "events"),
            "source",
            source);
    return admin.post(shop.path("analytics/query"), query).expect(200).json();
  }

  private void storeAsSchema13() {
    admin.flush();
    List<HitRow> rows =
        STORES.hitRows(shop).stream().map(UnknownCurrenciesTest::inSchema13).toList();
    STORES.sql("DELETE FROM hit_blocks WHERE project_id = %s", shop.id());
    STORES.database.transaction(transaction -> BlockEditor.add(transaction, rows)).await();
  }

  private static HitRow inSchema13(HitRow row) {
    Measures now = row.measures();
    ValueSum mixed = now.values().get("revenue", null);
    if (mixed == null) {
      return row;
    }
    var former = new Measures(now.visitors(), ValueSums.decode(aggregatesOfSchema13(mixed)));
    Stream.of(SumMeasure.values()).forEach(sum -> former.add(sum, now.get(sum)));
    return new HitRow(row.key(), former);
  }

  /** The format byte, a map of one entry, its name, and its fields. */
  private static byte[] aggregatesOfSchema13(ValueSum revenue) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeByte(1);
    out.writeShort(1);
    out.writeUTF("revenue");
    out.writeLong(revenue.count());
    for (BigDecimal decimal : List.of(revenue.sum(), revenue.squares())) {
      byte[] unscaled = decimal.unscaledValue().toByteArray();
      out.writeShort(decimal.scale());
      out.writeInt(unscaled.length);
      out.write(unscaled);
    }
    out.writeDouble(revenue.min());
    out.writeDouble(revenue.max());
    return out.toByteArray();
  }
}
