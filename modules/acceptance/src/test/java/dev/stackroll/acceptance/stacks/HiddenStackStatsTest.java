package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stats agree with the ranking even where the copies of the stacks disagree with their events. */
@Tag("stores")
class HiddenStackStatsTest {
  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject("Shop", "UTC");

  @BeforeEach
  void postThreeEventsOfTwoStacks() {
    Instant then = server.clock().instant().minus(Duration.ofDays(2));
    admin.submit(
        project,
        List.of(
            SampleEvents.named("cart", then),
            SampleEvents.named("cart", then.plusSeconds(1)),
            SampleEvents.named("login", then)));
    admin.flush();
  }

  @Test
  void theEventsOfADeletedStackAreLeftOutBeforeTheyArePurged() {
    changeCart("deleted = true");

    assertStats(1, 1);
  }

  @Test
  void theEventsOfAStackWhoseCountersTrailThemAreCounted() {
    changeCart("first_occurrence = '2001-01-01', last_occurrence = '2001-01-01'");

    assertStats(3, 2);
  }

  private void changeCart(String change) {
    try (var stores = new DirectStoreAccess(server)) {
      stores.sql(
          "UPDATE stacks SET %s, version = version + 1, dirty = true"
              + " WHERE project_id = %s AND title = 'cart'",
          change, project.id());
    }
    admin.flush();
  }

  private void assertStats(int events, int stacks) {
    for (String filter : List.of("", "status:open", "status:open OR tag:none")) {
      JsonNode stats =
          admin.get(project.path("stack-rollups/stats"), "time", "30d", "filter", filter).json();
      assertThat(stats.required("total_events").asInt()).as(filter).isEqualTo(events);
      assertThat(stats.required("total_stacks").asInt()).as(filter).isEqualTo(stacks);
      assertThat(stats.required("new_stacks").asInt()).as(filter).isEqualTo(1);
    }
  }
}
