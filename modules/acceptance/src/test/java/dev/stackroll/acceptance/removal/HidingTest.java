package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nothing is swept here, so what vanishes is still stored. */
@Tag("stores")
class HidingTest {
  private final RemovalProject site = new RemovalProject(TestServer.shared());
  private final RemovalProject neighbour = new RemovalProject(TestServer.shared());

  @Test
  void expiredEventsWithAStackLeaveEveryReadAtOnce() {
    for (RemovalProject each : List.of(site, neighbour)) {
      each.submit(
          RemovalProject.error("bug", each.daysAgo(10), "ann"),
          RemovalProject.error("bug", each.now, "bob"));
    }
    ApiClient both = site.server.admin().withNewToken("read", site.project, neighbour.project);
    both.flush();
    List<String> events = site.get("events").column("id");
    String stack = "stacks/" + site.get("stacks").column("id").get(0);

    site.retain("stacked_events", 5).retain("hour_rows", 5);

    assertThat(site.get("events").column("id")).containsExactly(events.get(0));
    both.get("events/" + events.get(1)).expect(404);
    assertThat(both.get("events/" + events.get(0)).link("previous")).isEmpty();
    assertThat(both.get("stack-rollups").column("total")).containsExactly("2", "1");
    assertThat(both.get("stack-rollups").column("total_users")).containsExactly("2", "1");
    assertThat(both.get("stack-rollups/stats").text("total_events")).isEqualTo("3");
    assertThat(both.get(stack + "/occurrences", "interval", "hour").rows()).hasSize(1);
    assertThat(both.get(stack + "/occurrences", "interval", "day").rows()).hasSize(2);
  }

  @Test
  void expiredRowsAndViewsAreLeftOutWithAWarning() {
    site.track(
        RemovalProject.view("/", site.daysAgo(10), "ann"),
        RemovalProject.view("/", site.now, "bob"));
    site.server.admin().flush();

    site.retain("tracked_events", 5).retain("hour_rows", 5).retain("day_rows", 5);

    for (String source : List.of("auto", "rollups", "raw")) {
      JsonNode pages = site.get("analytics/pages", "source", source).json();
      assertThat(pages.at("/totals/pageviews").asInt()).isEqualTo(1);
      assertThat(pages.at("/plan/warnings/0").asText()).contains("past retention");
    }
  }
}
