package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class ReadRoutesTest {
  private static final ApiClient admin = TestServer.shared().admin();

  /** 23:30 on the 10th in Tokyo. */
  private static final Instant LATE = Instant.parse("2020-03-10T14:30:00Z");

  private static TestProject project;
  private static String commonId;

  @BeforeAll
  static void oneCommonStackAroundMidnightAndTwelveRareOnes() {
    project = admin.createProject("Tokyo shop", "Asia/Tokyo");
    admin.retain(project, "stacked_events", null);
    admin.retain(project, "hour_rows", null);
    List<ObjectNode> events = new ArrayList<>();
    events.add(by("ann", SampleEvents.named("common", LATE)).put("count", 2));
    events.add(by("bob", SampleEvents.named("common", LATE.plusSeconds(3_600))).put("count", 3));
    events.add(by("ann", SampleEvents.named("common", LATE.plusSeconds(3_601))));
    events.get(1).put("reference_id", "order-1234").put("message", "a;b é");
    IntStream.range(0, 12)
        .forEach(
            i -> events.add(by("cy", SampleEvents.named("rare" + i, LATE.minusSeconds(90_000)))));
    events.forEach(event -> admin.submit(project, event));
    admin.flush();
    commonId = admin.get(project.path("stack-rollups")).column("id").get(0);
  }

  private static ObjectNode by(String user, ObjectNode event) {
    event.putObject("@user").put("identity", user);
    return event;
  }

  @Test
  void aRollupRowHoldsTheFiguresOfTheMatchingEvents() {
    JsonNode expected =
        Json.read(
            """
            {"id":"%s","project_id":"%s","project_name":"Tokyo shop","title":"common",
             "status":"open","tags":[],"total":4,"users":2,"total_users":2,
             "first_occurrence":"2020-03-10T15:30:00Z","last_occurrence":"2020-03-10T15:30:01Z",
             "template_key":"stack-log-summary","data":{"Source":"common"}}
            """
                .formatted(commonId, project.id()));

    for (String list : List.of("stack-rollups", "stacks?mode=summary")) {
      assertThat(admin.get(project.path(list), "time", "2020-03-11").rows())
          .containsExactly(expected);
    }
  }

  @Test
  void theZoneIsTheOneAskedForElseThatOfTheOnlyProjectElseUtc() {
    String stats = "stack-rollups/stats?time=2020-03-10";
    ApiClient ofOne = admin.withNewToken("read", project);
    ApiClient ofTwo = admin.withNewToken("read", project, admin.createProject());

    assertThat(admin.get(project.path(stats)).text("total_events")).isEqualTo("2");
    assertThat(ofOne.get(stats).text("total_events")).isEqualTo("2");
    assertThat(ofTwo.get(stats).text("total_events")).isEqualTo("6");
    assertThat(ofOne.get(stats, "time_zone", "UTC").text("total_events")).isEqualTo("6");
    assertThat(ofTwo.get(stats, "offset", "540m").text("total_events")).isEqualTo("2");
    assertThat(admin.get("stacks/" + commonId + "/events", "time", "2020-03-10").rows()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"stack-rollups, 13", "stacks, 13", "events, 15", "events?mode=summary, 15"})
  void linksLeadThroughAListAndBack(String list, int total) {
    List<ApiReply> pages = admin.pages(project.path(list), "limit", "6", "include", "total");

    assertThat(pages.stream().flatMap(page -> page.column("id").stream()))
        .hasSize(total)
        .containsExactlyElementsOf(admin.get(project.path(list), "limit", "99").column("id"));
    assertThat(pages).allMatch(page -> page.header("X-Result-Count").get().equals("" + total));
    assertThat(pages.get(0).link("previous")).isEmpty();
    assertThat(admin.follow(pages.get(2), "previous").json()).isEqualTo(pages.get(1).json());
  }

  @ParameterizedTest
  @CsvSource({"'', 10", "0, 10", "-3, 10", "1, 1", "1001, 15", "99999999999999999999, 15"})
  void aLimitOutOfBoundsIsBroughtWithinThem(String limit, int rows) {
    assertThat(admin.get(project.path("events"), "limit", limit).rows()).hasSize(rows);
  }

  @Test
  void theLongestFilterIsServedAndPagedAndALongerOneIsNamed() {
    String longest = "NOT reference:\"" + "語".repeat(8_192 - 16) + "\"";

    List<ApiReply> pages = admin.pages(project.path("events"), "limit", "6", "filter", longest);

    assertThat(pages).hasSize(3);
    assertThat(admin.follow(pages.get(1), "previous").json()).isEqualTo(pages.get(0).json());
    assertThat(admin.get("events", "filter", longest + "語").problem(400, "invalid_filter"))
        .contains("8192");
    assertThat(admin.get("events", "filter", longest.repeat(2)).problem(414, "too_large"))
        .contains("8192");
  }

  @Test
  void anEventLinksToItsNeighboursAndItsStack() {
    List<String> ids = admin.get("stacks/" + commonId + "/events", "sort", "date").column("id");

    ApiReply middle = admin.get("events/" + ids.get(1)).expect(200);

    assertThat(admin.follow(middle, "previous").text("id")).isEqualTo(ids.get(0));
    assertThat(admin.follow(middle, "previous").link("previous")).isEmpty();
    assertThat(admin.follow(middle, "next").text("id")).isEqualTo(ids.get(2));
    assertThat(admin.follow(middle, "parent").text("id")).isEqualTo(commonId);
    assertThat(admin.get(project.path("events/by-ref/order-1234")).rows())
        .containsExactly(middle.json());
  }

  @Test
  void aReferenceStaysTextAndASemicolonStaysInTheFilter() {
    assertThat(admin.get(project.path("events/by-ref/x%22%20OR%20source:%22common")).rows())
        .isEmpty();
    assertThat(admin.get(project.path("events/by-ref/order*")).rows()).isEmpty();
    assertThat(admin.get(project.path("events?filter=message:%22a;b%22")).rows()).hasSize(1);
  }

  @Test
  void occurrencesAreTheWholeHoursOrProjectDaysThatOverlapTheRange() {
    String path = "stacks/" + commonId + "/occurrences";

    assertThat(buckets(admin.get(path)))
        .containsExactly("2020-03-09T15:00:00Z=2", "2020-03-10T15:00:00Z=4");
    assertThat(buckets(admin.get(path, "time", "2020-03-10")))
        .containsExactly("2020-03-09T15:00:00Z=2");
    assertThat(buckets(admin.get(path, "time", "2020-03-10", "time_zone", "UTC"))).hasSize(2);
    assertThat(buckets(admin.get(path + "?interval=hour", "time", "2020-03-10T23:59")))
        .containsExactly("2020-03-10T14:00:00Z=2");
    assertThat(buckets(admin.get(path + "?interval=hour", "time", "2020-03-11")))
        .containsExactly("2020-03-10T15:00:00Z=4");
    admin.get(path, "interval", "week").problem(400, "invalid_request");
    admin.get(path, "time", "soon").problem(400, "invalid_time");
  }

  private static List<String> buckets(ApiReply answer) {
    return answer.rows().stream()
        .map(row -> row.get("date").asText() + "=" + row.get("total"))
        .toList();
  }

  @Test
  void moreOccurrencesThanFitAreRefusedAndNeverCut() {
    TestProject busy = admin.createProject();
    admin.retain(busy, "hour_rows", null);
    admin.submit(
        busy,
        IntStream.rangeClosed(0, 10_000)
            .mapToObj(hour -> SampleEvents.named("hourly", LATE.plus(Duration.ofHours(hour))))
            .toList());
    admin.flush();
    String path = "stacks/" + admin.get(busy.path("stacks")).column("id").get(0) + "/occurrences";

    assertThat(admin.get(path, "interval", "hour").problem(400, "invalid_time")).contains("10000");
    assertThat(admin.get(path, "interval", "hour", "time", ">=2020-03-10T15:00").rows())
        .hasSize(10_000);
  }

  @Test
  void aNewProjectHasEmptyListsAndZeroTotals() {
    TestProject empty = admin.createProject();

    for (String list : List.of("stack-rollups", "stacks", "stacks?mode=summary", "events")) {
      ApiReply answer = admin.get(empty.path(list), "include", "total", "filter", "status:open");
      assertThat(answer.rows()).isEmpty();
      assertThat(answer.header("X-Result-Count")).contains("0");
      assertThat(answer.header("Link")).isEmpty();
    }
    ApiReply stats = admin.get(empty.path("stack-rollups/stats"));
    assertThat(Stream.of("total_events", "total_stacks", "new_stacks").map(stats::text))
        .containsOnly("0");
  }

  @Test
  void theRankingIsTheSameAfterTheLookupIndexIsRebuilt() {
    JsonNode before = admin.get(project.path("stack-rollups"), "filter", "status:open").json();

    ApiReply rebuilt = admin.post("admin/stack-index/rebuild").expect(200);

    assertThat(rebuilt.text("index")).endsWith("-stacks-v2");
    assertThat(admin.get(project.path("stack-rollups"), "filter", "status:open").json())
        .isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "Stack, stacks",
    "StackRollup, stack-rollups",
    "Event, events",
    "EventSummary, events?mode=summary"
  })
  void rowsHaveTheFieldsThatOpenApiDescribes(String schemaName, String list) {
    JsonNode schema = admin.get("openapi.json").json().at("/components/schemas/" + schemaName);
    List<String> required = schema.get("required").valueStream().map(JsonNode::asText).toList();

    assertThat(admin.get(project.path(list)).rows())
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(row.propertyStream().map(Map.Entry::getKey))
                    .containsAll(required)
                    .allMatch(schema.get("properties")::has));
  }

  @ParameterizedTest
  @CsvSource({
    "path:/, home",
    "release:2026.03*, home",
    "release:2026.3.*, home",
    "release:/2026\\.0\\d\\..*/, home",
    "release:2026.3, home",
    "-path:/, login",
    "-release:2026.0*, login"
  })
  void theHomePageAndAPaddedReleaseAreFoundAsTheyWereSent(String filter, String title) {
    TestProject site = admin.createProject();
    admin.submit(
        site, List.of(visit("home", "/", "2026.03.15"), visit("login", "/login", "2026.11.01")));
    admin.flush();
    for (String form : List.of(filter, filter + " OR status:fixed")) {
      assertThat(admin.get(site.path("stack-rollups"), "filter", form).column("title"))
          .containsExactly(title);
    }
  }

  private static ObjectNode visit(String name, String path, String release) {
    ObjectNode event = SampleEvents.named(name).put("release", release);
    event.putObject("@request").put("path", path);
    return event;
  }
}
