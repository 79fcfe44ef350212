package dev.stackroll.acceptance.agreement;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A low limit on scans takes a small site through the plans that a large one needs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class RawPlansTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final String TIME = "2026-01-01..2026-03-31";
  private static final String PLAN = "dimensions.plan";

  private final TestServer server =
      TestServer.start(Map.of("STACKROLL_LIMITS_EVENTS_PER_SCAN", "8000"));
  private final List<SentHit> views = new ArrayList<>();
  private AgreementProject site;

  @BeforeAll
  void send() {
    server.clock().set(START.plus(100, DAYS));
    site = AgreementProject.create(server, ZoneId.of("UTC"));
    site.dropDefinitions();

    var random = new Random(1);
    for (int visitor = 0; visitor < 5_000; visitor++) {
      SentHit home = SentHit.view(START.plusSeconds(visitor), "/").by("v" + visitor);
      views.add(home.with(PLAN, "free"));
      if (visitor < 4_000) {
        views.add(SentHit.view(home.time().plus(1, DAYS), "/pricing").by(home.who()));
      }
    }
    // One visitor has more pages than fit in a reply, and some views have no visitor.
    for (int page = 0; page < 1_500; page++) {
      Instant time = START.plus(2, DAYS).plus(random.nextInt(2_000), HOURS);
      String who = page % 3 == 0 ? (page % 2 == 0 ? null : "v" + page) : "crawler";
      views.add(SentHit.view(time, "/docs/" + page).by(who).with(PLAN, "plan" + page % 4));
    }
    site.send(views);
    server.admin().flush();
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @Test
  void aPageHasEstimatesOnlyForGroupsPastTheExactLimit() {
    JsonNode reply = ask(Json.object().put("group_by", "page").put("limit", 2));
    assertThat(reply.findValuesAsText("page")).containsExactly("/", "/pricing");
    assertThat(reply.required("total_rows").intValue()).isEqualTo(1_502);
    assertRows(reply, row -> row.at("/dimensions/page").asText(), RawPlansTest::pageOf);
  }

  /** At its usual precision, Elasticsearch counts about 1% too few of so many. */
  @Test
  void anEstimateFromRawEventsIsNotBiased() {
    AgreementProject crowded = AgreementProject.create(server, ZoneId.of("UTC"));
    crowded.dropDefinitions();
    crowded.send(
        IntStream.range(0, 23_000)
            .mapToObj(n -> SentHit.view(START.plusSeconds(n), "/").by("v" + n))
            .toList());
    server.admin().flush();
    ObjectNode query = Json.object().put("time", TIME);
    query.putArray("metrics").add("visitors");

    assertThat(crowded.ask(query, "raw").requiredAt("/totals/visitors").intValue())
        .isCloseTo(23_000, withinPercentage(0.3));
  }

  @Test
  void aMissingDimensionIsCountedExactlyBesideAnEstimate() {
    JsonNode reply = ask(Json.object().put("group_by", PLAN).put("limit", 10));
    assertThat(reply.required("rows")).hasSize(6);
    assertRows(
        reply,
        row -> row.required("dimensions").required(PLAN).asText(),
        view -> String.valueOf(view.dimensions().get(PLAN)));
  }

  @Test
  void aWholeListCountsEachVisitorOnceAcrossItsPortions() {
    JsonNode reply =
        ask(Json.object().put("group_by", "page").put("order_by", "visitors").put("limit", 2_000));
    assertThat(reply.required("rows")).hasSize(1_502);
    assertRows(reply, row -> row.at("/dimensions/page").asText(), RawPlansTest::pageOf);
  }

  @Test
  void aSeriesHasEveryBucket() {
    Map.of("day", DAYS, "hour", HOURS)
        .forEach(
            (interval, unit) -> {
              JsonNode reply = ask(Json.object().put("interval", interval).put("fill", "none"));
              Function<SentHit, Instant> bucket = view -> view.time().truncatedTo(unit);
              assertThat(reply.required("rows"))
                  .hasSameSizeAs(views.stream().map(bucket).distinct().toList());
              assertRows(
                  reply,
                  row -> OffsetDateTime.parse(row.get("bucket").asText()).toInstant(),
                  bucket);
            });
  }

  @Test
  void aVisitorCountsOnceInAnHourOfTheDay() {
    JsonNode reply = ask(Json.object().put("group_by", "$hour_of_day").put("limit", 24));
    assertThat(reply.required("rows")).hasSize(24);
    assertRows(
        reply,
        row -> row.at("/dimensions/$hour_of_day").asInt(),
        view -> view.time().atZone(UTC).getHour());
  }

  private JsonNode ask(ObjectNode query) {
    query.put("time", TIME).putArray("metrics").add("visitors").add("pageviews");
    return site.ask(query, "raw");
  }

  private <K> void assertRows(
      JsonNode reply, Function<JsonNode, K> keyOfRow, Function<SentHit, K> keyOfView) {
    assertFigures(reply.required("totals"), views);
    Map<K, List<SentHit>> groups = views.stream().collect(groupingBy(keyOfView));
    for (JsonNode row : reply.required("rows")) {
      assertFigures(row.required("values"), groups.get(keyOfRow.apply(row)));
    }
  }

  private static void assertFigures(JsonNode figures, List<SentHit> counted) {
    long visitors = counted.stream().map(SentHit::who).filter(Objects::nonNull).distinct().count();
    assertThat(figures.required("pageviews").intValue()).isEqualTo(counted.size());
    assertThat(figures.required("visitors").longValue())
        .isCloseTo(visitors, withinPercentage(visitors > VisitorSketch.MAX_EXACT ? 2.4 : 0));
  }

  private static String pageOf(SentHit view) {
    return view.dimensions().get("page");
  }
}
