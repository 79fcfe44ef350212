package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An acknowledged event inside the present retention shows, whatever the retention was before. */
@Tag("stores")
class LongerRetentionTest {
  private static final List<String> KINDS =
      List.of("stacked_events", "tracked_events", "hour_rows", "day_rows");

  private final RemovalProject site = new RemovalProject(TestServer.shared());

  @Test
  void afterKeepingNothingNewEventsShowAtOnceAndTheOldOnesStayGone() {
    send("old", site.now);
    KINDS.forEach(kind -> site.retain(kind, 0));
    KINDS.forEach(kind -> site.retain(kind, 30));
    send("new", site.server.clock().instant());
    site.server.admin().flush();

    assertOnlyTheNewOneShows("30d");
    assertThat(
            Instant.parse(
                site.get("analytics/rules").json().at("/kept_from/stacked_events").asText()))
        .isBeforeOrEqualTo(site.server.clock().instant());
  }

  @Test
  void anEventFromBeforeTheFormerCutoffShowsAndReportsSayThatItsTimeIsIncomplete() {
    KINDS.forEach(kind -> site.retain(kind, 90));
    send("old", site.daysAgo(120));
    KINDS.forEach(kind -> site.retain(kind, 365));
    send("new", site.daysAgo(120));
    site.server.admin().flush();
    site.server.copyRollups();

    assertOnlyTheNewOneShows("200d");
    assertThat(pages("200d", "auto").at("/plan/warnings"))
        .map(JsonNode::asText)
        .singleElement()
        .asString()
        .contains("was once past retention");
    assertThat(pages("60d", "auto").at("/plan/warnings")).isEmpty();
  }

  @Test
  void rowsAloneShowAnEventFromBeforeTheirFormerCutoff() {
    site.retain("tracked_events", 5).retain("hour_rows", 5).retain("day_rows", 90);
    send("old", site.daysAgo(120));
    site.retain("day_rows", 365);
    send("new", site.daysAgo(120));
    site.server.admin().flush();

    assertThat(pages("200d", "auto").findValuesAsText("page")).containsExactly("/new");
  }

  private void send(String name, Instant date) {
    site.submit(RemovalProject.error("bug", date, name).put("message", name));
    site.track(RemovalProject.view("/" + name, date, name));
  }

  private void assertOnlyTheNewOneShows(String time) {
    assertThat(site.get("events").column("message")).containsExactly("new");
    assertThat(site.get("stack-rollups").column("total")).containsExactly("1");
    assertThat(site.get("stack-rollups", "time", time).column("users")).containsExactly("1");
    assertThat(site.get("stack-rollups/stats", "time", time).text("total_events")).isEqualTo("1");
    String occurrences = "stacks/" + site.get("stacks").column("id").get(0) + "/occurrences";
    for (String interval : List.of("hour", "day")) {
      assertThat(site.server.admin().get(occurrences, "interval", interval).column("total"))
          .containsExactly("1");
    }
    for (String source : List.of("auto", "raw")) {
      assertThat(pages(time, source).findValuesAsText("page")).containsExactly("/new");
    }
  }

  private JsonNode pages(String time, String source) {
    return site.get("analytics/pages", "time", time, "source", source).expect(200).json();
  }
}
