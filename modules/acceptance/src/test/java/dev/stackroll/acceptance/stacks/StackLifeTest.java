package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.SettableClock;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class StackLifeTest {
  private final SettableClock clock = TestServer.shared().clock();
  private final ApiClient admin = TestServer.shared().admin();
  private final TestProject project = admin.createProject();

  @Test
  void aFixedStackRegressesOnlyOnAnEventDatedAfterTheFix() {
    String id = open("bug");
    Instant before = clock.instant();
    change(id, "mark-fixed");
    String fixedAt = stack(id).text("date_fixed");
    assertThat(Instant.parse(fixedAt)).isBetween(before, clock.instant());

    occur(SampleEvents.named("bug", before.minusSeconds(1)));
    assertStatus(id, "fixed");

    clock.advance(Duration.ofSeconds(1));
    occur(SampleEvents.named("bug"));
    assertStatus(id, "regressed");
    assertThat(stack(id).text("date_fixed")).isEqualTo(fixedAt);
    assertThat(stack(id).text("total_occurrences")).isEqualTo("3");
  }

  @Test
  void aStackFixedInAVersionRegressesOnlyOnThatVersionOrALaterOne() {
    String id = open("bug");
    change(id, "mark-fixed?version=1.10.0");

    occur(SampleEvents.named("bug").put("release", "1.9.0"), SampleEvents.named("bug"));
    assertStatus(id, "fixed");

    occur(SampleEvents.named("bug").put("release", "1.10.0"));
    assertStatus(id, "regressed");
    assertThat(stack(id).text("fixed_in_version")).isEqualTo("1.10.0");
    assertThat(stack(id).text("first_release")).isEqualTo("1.9.0");
    assertThat(stack(id).text("last_release")).isEqualTo("1.10.0");
  }

  @Test
  void releasesThatAreNotVersionsAreOrderedBySighting() {
    String id = open("bug");
    occur(SampleEvents.named("other").put("release", "zebra"));
    occur(SampleEvents.named("other").put("release", "mango"));
    change(id, "mark-fixed?version=mango");

    occur(SampleEvents.named("bug").put("release", "zebra"));
    assertStatus(id, "fixed");

    occur(SampleEvents.named("bug").put("release", "apple"));
    assertStatus(id, "regressed");
  }

  @Test
  void aSnoozedStackSleepsThroughEventsAndWakesOnTime() {
    String id = open("bug");
    change(id, "mark-fixed?version=2");
    Instant until = clock.instant().plus(Duration.ofMinutes(10));
    change(id, "mark-snoozed?snoozeUntilUtc=" + until);

    occur(SampleEvents.named("bug"));
    assertStatus(id, "snoozed");
    assertThat(stack(id).text("snooze_until_utc")).isEqualTo(until.toString());
    assertThat(stack(id).body()).doesNotContain("date_fixed", "fixed_in_version");

    clock.advance(Duration.ofMinutes(11));
    await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> assertStatus(id, "open"));
    assertThat(stack(id).body()).doesNotContain("snooze_until_utc");
  }

  @ParameterizedTest
  @CsvSource({
    "2999-01-31T09:00:00%2B02:00, 2999-01-31T07:00:00Z",
    "2999-01-31T09:00:00+02:00, 2999-01-31T07:00:00Z",
    "2999-01-31T09:00:00.1234567, 2999-01-31T09:00:00.123Z",
    "2999-01-31, 2999-01-31T00:00:00Z"
  })
  void aSnoozeEndsInUtcUnlessItNamesAnOffset(String asked, String stored) {
    String id = open("bug");

    change(id, "mark-snoozed?snoozeUntilUtc=" + asked);

    assertThat(stack(id).text("snooze_until_utc")).isEqualTo(stored);
  }

  @Test
  void anIgnoredStackGoesOnCountingAndADiscardedOneDoesNot() {
    String ignored = open("ignored");
    String discarded = open("discarded");
    change(ignored, "change-status?status=Ignored");
    change(discarded, "change-status?status=discarded");

    occur(SampleEvents.named("ignored"), SampleEvents.named("discarded"));
    assertStatus(ignored, "ignored");
    assertStatus(discarded, "discarded");
    assertThat(ranking().column("total")).containsExactly("2", "1");
    assertThat(stack(discarded).text("total_occurrences")).isEqualTo("1");

    change(discarded, "change-status");
    occur(SampleEvents.named("discarded"));
    assertStatus(discarded, "open");
    assertThat(ranking().column("total")).containsExactly("2", "2");
  }

  @Test
  void onlyEventsThatArriveWhileAStackIsCriticalAreTagged() {
    String id = open("bug");
    change(id, "mark-critical");
    occur(SampleEvents.named("bug").put("message", "during"));
    admin.delete("stacks/" + id + "/mark-critical").expect(204);
    occur(SampleEvents.named("bug"));

    assertThat(admin.get(project.path("events"), "filter", "tag:Critical").column("message"))
        .containsExactly("during");
  }

  @Test
  void linksAreAddedOnceSearchedAndRemoved() {
    String id = open("bug");
    String url = "https://tracker.example/issues/1?a='b'";
    admin.post("stacks/" + id + "/add-link", Map.of("value", url)).expect(200);
    admin.post("stacks/" + id + "/add-link", Map.of("value", url)).expect(200);
    assertThat(stack(id).json().get("references")).isEqualTo(Json.array().add(url));
    assertThat(stacksWhere("links:\"" + url + "\"")).containsExactly(id);

    admin.post("stacks/" + id + "/remove-link", Map.of("value", url)).expect(204);
    assertThat(stack(id).json().get("references")).isEmpty();
    assertThat(stacksWhere("_exists_:links")).isEmpty();
  }

  @Test
  void aStackHoldsFiftyLinks() {
    String id = open("bug");
    for (int i = 0; i < 50; i++) {
      admin
          .post("stacks/" + id + "/add-link", Map.of("value", "http://a.example/" + i))
          .expect(200);
    }

    admin
        .post("stacks/" + id + "/add-link", Map.of("value", "http://a.example/more"))
        .problem(409, "conflict");
    assertThat(stack(id).json().get("references")).hasSize(50);
  }

  @Test
  void aDeletedStackLeavesEveryReadAndItsNextEventStartsAfresh() {
    String id = open("bug");
    String eventId = admin.get(project.path("events")).column("id").get(0);
    change(id, "change-status?status=discarded");

    admin.delete("stacks/" + id).expect(202);

    for (String list : List.of("stack-rollups", "stacks", "events")) {
      assertThat(admin.get(project.path(list)).rows()).as(list).isEmpty();
    }
    admin.get("stacks/" + id).problem(404, "not_found");
    admin.get("events/" + eventId).problem(404, "not_found");
    admin.post("stacks/" + id + "/mark-fixed").problem(404, "not_found");

    String reborn = open("bug");
    assertThat(reborn).isNotEqualTo(id);
    assertStatus(reborn, "open");
    assertThat(ranking().column("total")).containsExactly("1");
    assertThat(admin.get("stacks/" + reborn + "/occurrences").column("total")).containsExactly("1");
    assertThat(admin.get(project.path("events")).column("is_first_occurrence"))
        .containsExactly("true");
  }

  @Test
  void aThousandStacksChangeInOneRequest() {
    occur(
        IntStream.range(0, 1_001)
            .mapToObj(i -> SampleEvents.named("bug" + i))
            .toArray(JsonNode[]::new));
    List<String> all =
        admin.pages(project.path("stacks"), "limit", "5000").stream()
            .flatMap(page -> page.column("id").stream())
            .toList();
    String thousand = String.join(",", all.subList(0, 1_000));

    admin.post("stacks/" + String.join(",", all) + "/mark-fixed").problem(400, "invalid_request");
    assertThat(change(thousand, "mark-fixed").json().get("ids")).hasSize(1_000);
    assertThat(stacksWhere("status:open")).containsExactly(all.get(1_000));

    admin.delete("stacks/" + thousand).expect(202);
    assertThat(ranking().column("id")).containsExactly(all.get(1_000));
  }

  @Test
  void aChangeThatCannotBeMadeSaysWhyAndChangesNothing() {
    String id = open("bug");
    JsonNode before = stack(id).json();
    String path = "stacks/" + id + "/";

    for (String status : List.of("regressed", "snoozed", "done", "%00")) {
      admin.post(path + "change-status?status=" + status).problem(422, "unprocessable");
    }
    String soon = clock.instant().plus(Duration.ofMinutes(4)).toString();
    for (String until : List.of("", "soon", soon, "2999-02-30", "%2B12000-01-01T00:00:00Z")) {
      admin.post(path + "mark-snoozed?snoozeUntilUtc=" + until).problem(400, "invalid_request");
    }
    admin.post(path + "mark-fixed?version=" + "1".repeat(201)).problem(400, "invalid_request");
    for (String url :
        List.of("", "javascript:void(0)", "http://", "http://a b", "http://" + "a".repeat(2_000))) {
      admin.post(path + "add-link", Map.of("value", url)).problem(422, "unprocessable");
    }
    assertThat(stack(id).json()).isEqualTo(before);
  }

  @Test
  void aValueInTheBodyIsRefusedAndDoesNotLeaveTheDefaultToApply() {
    String id = open("bug");
    admin.post("stacks/" + id + "/change-status?status=ignored", "{}").expect(200);

    ApiReply form = admin.post("stacks/" + id + "/change-status", "status=discarded");
    ApiReply json = admin.post("stacks/" + id + "/mark-fixed", "{\"version\":\"2.0\"}");

    assertThat(form.problem(400, "invalid_request")).contains("in the URL");
    assertThat(json.problem(400, "invalid_request")).contains("in the URL");
    assertStatus(id, "ignored");
  }

  @Test
  void aParameterIsReadInAnyLetterCase() {
    String id = open("bug");
    admin.post("stacks/" + id + "/change-status?Status=Ignored", "{}").expect(200);
    assertStatus(id, "ignored");
  }

  private String open(String name) {
    occur(SampleEvents.named(name));
    return Iterables.getOnlyElement(stacksWhere("title:" + name));
  }

  private void occur(JsonNode... events) {
    admin.submit(project, events);
    admin.flush();
  }

  private ApiReply change(String ids, String change) {
    return admin.post("stacks/" + ids + "/" + change).expect(200);
  }

  private ApiReply stack(String id) {
    return admin.get("stacks/" + id).expect(200);
  }

  private ApiReply ranking() {
    return admin.get(project.path("stack-rollups"));
  }

  private List<String> stacksWhere(String filter) {
    return admin.get(project.path("stacks"), "filter", filter).column("id");
  }

  /** In PostgreSQL and in the lookup index alike. */
  private void assertStatus(String id, String status) {
    assertThat(stack(id).text("status")).isEqualTo(status);
    assertThat(admin.get(project.path("stack-rollups"), "filter", "status:" + status).column("id"))
        .contains(id);
  }
}
