package dev.stackroll.acceptance.rollups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One project goes through the whole life of its rollups, since its events are slow to post. */
@Tag("stores")
class AutomaticRollupsTest {
  private static final int VIEWS = 26_000;

  private final TestServer server = TestServer.start(Map.of());
  private RulesApi big = RulesApi.ofNewProject(server);

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theyFollowWhatIsAskedAndChangeNoAnswer() {
    RulesApi small = RulesApi.ofNewProject(server);
    track(big, VIEWS);
    track(small, 100);

    askOften(small, "country");
    ask(big, "device", "auto");
    askOften(big, "page");
    askOften(big, "country");
    askOften(big, "os");
    awaitAutomatic("[browser, country]", "[browser, os]");
    assertThat(automatic(small)).isEmpty();
    assertAgreesWithRawEvents("country", "day");

    oneThatIsDroppedStaysAway();
    anErasureDropsThem();
    anIdleOneIsDropped();
    theirRowsExpireWithTheEvents();
    thoseThatOutgrowTheBudgetAreDropped();
  }

  private void oneThatIsDroppedStaysAway() {
    JsonNode ofOs =
        automatic(big).stream()
            .filter(each -> each.toString().contains("\"os\""))
            .findAny()
            .orElseThrow();
    big.delete("definitions/" + ofOs.get("id").asText()).expect(204);

    askOften(big, "os");
    askOften(big, "device");

    awaitAutomatic("[browser, country]", "[browser, device]");
  }

  private void anErasureDropsThem() {
    server.admin().post(big.project().path("erase"), Map.of("id", "nobody")).expect(200);
    assertThat(automatic(big)).hasSize(2);

    server.admin().post(big.project().path("erase"), Map.of("id", "v0")).expect(200);

    assertAgreesWithRawEvents("country", "raw");
    server.clock().advance(Duration.ofDays(2));
    askOften(big, "country");
    askOften(big, "device");
    awaitAutomatic("[browser, country]", "[browser, device]");
    assertAgreesWithRawEvents("country", "day");
  }

  private void anIdleOneIsDropped() {
    server.clock().advance(Duration.ofDays(20));
    assertAgreesWithRawEvents("country", "day", "month");
    server.clock().advance(Duration.ofDays(20));

    awaitAutomatic("[browser, country]");
  }

  private void theirRowsExpireWithTheEvents() {
    String blocks = "SELECT count(*) FROM hit_blocks WHERE project_id = %s AND definition = %s";
    String rollup = automatic(big).get(0).get("id").asText();
    try (var stores = new DirectStoreAccess(server)) {
      assertThat(stores.number(blocks, big.project().id(), rollup)).isPositive();

      server.admin().retain(big.project(), "tracked_events", 10);
      server.admin().post("admin/sweep").expect(204);

      assertThat(stores.number(blocks, big.project().id(), rollup)).isZero();
      assertThat(stores.hitRows(big.project())).isNotEmpty();
    }
  }

  private void thoseThatOutgrowTheBudgetAreDropped() {
    track(big, 100);
    server.restart(Map.of("STACKROLL_QUERY_AUTOMATIC_ROLLUP_BYTES", "1"));
    big = new RulesApi(server.admin(), big.project());

    awaitAutomatic();
  }

  /** Every view has a page of its own, so a rollup of pages would sum nothing. */
  private void track(RulesApi api, int views) {
    Instant day = server.clock().instant().minus(Duration.ofDays(3));
    List<Map<String, Object>> events =
        IntStream.range(0, views).mapToObj(i -> view(i, day)).toList();
    for (List<Map<String, Object>> post : Lists.partition(events, 5_000)) {
      server.admin().as(api.project().serverKey()).post("track", post).expect(202);
    }
    server.admin().flush();
  }

  /** Half of the views share one millisecond, which is more than a page of a backfill. */
  private static Map<String, Object> view(int number, Instant day) {
    int visitor = number / 4;
    Map<String, String> dimensions =
        Map.of(
            "page", "/" + number,
            "browser", visitor % 2 == 0 ? "Safari" : "Chrome",
            "country", visitor % 3 == 0 ? "DE" : "US",
            "os", visitor % 5 == 0 ? "iOS" : "macOS",
            "device", visitor % 7 == 0 ? "Mobile" : "Desktop");
    Instant date = day.plusSeconds(Math.max(0, number - VIEWS / 2));
    return Map.of(
        "name",
        "pageview",
        "visitor",
        "v" + visitor,
        "date",
        date.toString(),
        "dimensions",
        dimensions);
  }

  private static void askOften(RulesApi api, String dimension) {
    IntStream.range(0, 5).forEach(time -> ask(api, dimension, "auto"));
  }

  private static JsonNode ask(RulesApi api, String dimension, String source) {
    String query =
        "{'time':'60d','filter':'browser:Safari','group_by':['%s'],'limit':3,'source':'%s',"
            + "'metrics':['pageviews','visitors','sessions','exits'],'omit_inapplicable_metrics':true}";
    return api.post("query", query.formatted(dimension, source)).expect(200).json();
  }

  private void assertAgreesWithRawEvents(String dimension, String... sources) {
    JsonNode planned = ask(big, dimension, "auto");
    assertThat(ApiReply.lines(planned)).isEqualTo(ApiReply.lines(ask(big, dimension, "raw")));
    assertThat(
            planned
                .at("/plan/steps")
                .valueStream()
                .filter(step -> step.get("dimensions").size() == 2))
        .extracting(step -> step.get("source").asText())
        .containsAnyOf(sources);
  }

  private static List<JsonNode> automatic(RulesApi api) {
    return api.get("definitions")
        .expect(200)
        .json()
        .valueStream()
        .filter(each -> each.required("automatic").asBoolean())
        .toList();
  }

  private void awaitAutomatic(String... dimensions) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () ->
                assertThat(automatic(big))
                    .allMatch(each -> each.required("state").asText().equals("ready"))
                    .extracting(
                        each ->
                            each.required("dimensions")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList()
                                .toString())
                    .containsExactlyInAnyOrder(dimensions));
  }
}
