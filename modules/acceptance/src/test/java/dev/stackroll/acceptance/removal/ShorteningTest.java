package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.model.Json;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of retention says what it removes. */
@ExtendWith(RemovalServer.Shared.class)
@Tag("stores")
class ShorteningTest {
  private final RemovalServer rig;
  private final RemovalProject site;

  ShorteningTest(RemovalServer rig) {
    this.rig = rig;
    site = new RemovalProject(rig.server());
  }

  /** A project that keeps events for ever would stop the shared server from dropping any month. */
  @AfterEach
  void limitTheRetentionAgain() {
    site.retain("stacked_events", 90);
  }

  @Test
  void aDryRunAndTheChangeCountWhatIsAcknowledgedBeforeTheNewCutoff() {
    Instant cutoff = site.daysAgo(5).truncatedTo(ChronoUnit.DAYS);
    new RemovalProject(rig.server())
        .submit(RemovalProject.error("of another project", site.daysAgo(9), "ann"));
    site.submit(
        RemovalProject.error("old", site.daysAgo(9), "ann").put("count", 50),
        RemovalProject.error("just out", cutoff.minusMillis(1), "ann"),
        RemovalProject.error("just in", cutoff, "ann"));
    site.track(
        RemovalProject.view("/old", site.daysAgo(9), "ann"),
        RemovalProject.view("/new", cutoff, "ann"));
    Map<String, Integer> days = Map.of("stacked_events", 5, "tracked_events", 5);

    assertThat(removed("?dry_run=true", days)).isEqualTo(losses(2, 1));
    assertThat(site.get("events").rows()).hasSize(3);
    assertThat(site.get("analytics/rules").text("version")).isEqualTo("1");

    assertThat(removed("", days)).isEqualTo(losses(2, 1));
    assertThat(site.get("events").column("message")).containsExactly("just in");
  }

  @Test
  void whatHasExpiredIsNotCountedAgainBeforeItIsSwept() {
    site.submit(
        RemovalProject.error("old", site.daysAgo(9), "ann"),
        RemovalProject.error("new", site.daysAgo(4), "ann"));
    site.retain("stacked_events", 5);

    assertThat(removed("", Map.of("stacked_events", 2))).isEqualTo(losses(1, 0));
  }

  @Test
  void fromForEverToNothingEveryEventGoes() {
    site.retain("stacked_events", null);
    site.submit(
        RemovalProject.error("old", site.daysAgo(200), "ann"),
        RemovalProject.error("ahead", site.now.plusSeconds(30), "ann"));
    site.track(RemovalProject.view("/", site.now, "ann"));

    assertThat(removed("", Map.of("stacked_events", 0))).isEqualTo(losses(2, 0));
  }

  @Test
  void aLargeNumberIsExact() {
    for (int post = 0; post < 21; post++) {
      site.track(
          IntStream.range(0, 500)
              .mapToObj(each -> RemovalProject.view("/", site.daysAgo(9), "visitor-" + each))
              .toArray(ObjectNode[]::new));
    }

    assertThat(removed("", Map.of("tracked_events", 5))).isEqualTo(losses(0, 10_500));
  }

  @Test
  void theEventsOfADeletedStackHaveGoneAlready() {
    site.submit(
        RemovalProject.error("one", site.now, "ann"), RemovalProject.error("two", site.now, "ann"));
    rig.admin().flush();
    String stack = site.get("events").column("stack_id").get(0);
    assertThat(rig.admin().delete("stacks/" + stack).status()).isBetween(200, 204);

    assertThat(removed("", Map.of("stacked_events", 0))).isEqualTo(losses(1, 0));
  }

  @Test
  void deadLettersAreCounted() {
    Instant date = site.now.minus(Duration.ofDays(500));
    site.retain("stacked_events", null);
    rig.stores().refuseEventsOf(date);
    site.submit(RemovalProject.error("refused", date, "ann"));
    rig.admin().flush();
    rig.stores().dropIndicesOf(date);

    assertThat(removed("", Map.of("stacked_events", 5))).isEqualTo(losses(1, 0));
    rig.sweep();
  }

  @Test
  void onlyShortenedRowsAreNamedAndALongerRetentionRemovesNothing() {
    site.submit(RemovalProject.error("old", site.daysAgo(9), "ann"));

    assertThat(removed("?dry_run=true", Map.of("minute_rows", 2, "hour_rows", 5, "day_rows", 900)))
        .isEqualTo(losses(0, 0, "hour_rows", "day_rows"));
    assertThat(removed("", Collections.singletonMap("stacked_events", null)))
        .isEqualTo(losses(0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"?dry_run", "?dry_run=", "?dry_run=yes", "?dryrun=true"})
  void aMisspeltDryRunChangesNothing(String query) {
    change(query, Map.of("stacked_events", 0)).problem(400, "invalid_request");

    assertThat(site.get("analytics/rules").text("version")).isEqualTo("1");
  }

  @Test
  void whileTheIndexCannotBeReadTheChangeIsMadeAndClaimsNoNumber() {
    site.submit(RemovalProject.error("old", site.daysAgo(9), "ann"));
    rig.admin().flush();
    rig.stores().call(HttpMethod.PUT, "/$-events/_settings", "{'blocks.read':true}");
    try {
      change("?dry_run=true", Map.of("stacked_events", 5)).problem(503, "storage_failure");
      assertThat(removed("", Map.of("stacked_events", 5))).isEqualTo(Json.read("{\"rows\":[]}"));
    } finally {
      rig.stores().call(HttpMethod.PUT, "/$-events/_settings", "{'blocks.read':false}");
    }
    assertThat(site.get("events").rows()).isEmpty();
  }

  private ApiReply change(String query, Map<String, Integer> days) {
    return rig.admin()
        .patch(site.project.path("analytics/rules" + query), Map.of("retention_days", days));
  }

  private JsonNode removed(String query, Map<String, Integer> days) {
    return change(query, days).expect(200).json().required("removed");
  }

  private static JsonNode losses(int stacked, int tracked, String... rows) {
    return Json.MAPPER.valueToTree(
        Map.of("stacked_events", stacked, "tracked_events", tracked, "rows", rows));
  }
}
