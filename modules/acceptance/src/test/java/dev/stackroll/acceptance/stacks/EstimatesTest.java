package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nobody is counted more often than their events. */
@Tag("stores")
class EstimatesTest {
  private final ApiClient admin = TestServer.shared().admin();
  private final TestProject project = admin.createProject();

  @Test
  void visitorsPastTheExactRangeNeverOutnumberTheirViews() {
    int views = VisitorSketch.MAX_EXACT + 1;
    admin
        .as(project.serverKey())
        .post(
            "track",
            IntStream.range(0, views)
                .mapToObj(
                    n ->
                        Map.of(
                            "name", "pageview", "visitor", "v" + n, "url", "https://example.com/"))
                .toList())
        .expect(202);
    admin.flush();

    for (String source : List.of("rollups", "raw")) {
      JsonNode pages =
          admin
              .get(project.path("analytics/pages"), "time", "7d", "source", source)
              .expect(200)
              .json();
      // Two of them may share a hash.
      assertThat(pages.findValues("visitors"))
          .as(source)
          .hasSize(2)
          .allSatisfy(count -> assertThat(count.asInt()).isBetween(views - 2, views));
    }
  }

  /** The engine's estimate of these identities is 6,001. */
  @Test
  void aStackHasNoMoreUsersThanEventsAndPagesByThatFigure() {
    List<ObjectNode> events = new ArrayList<>(List.of(SampleEvents.named("rare")));
    for (int n = 0; n < 6_000; n++) {
      ObjectNode event = SampleEvents.named("common");
      event.putObject("@user").put("identity", "c" + n);
      events.add(event);
    }
    admin.submit(project, events);
    admin.flush();

    List<ApiReply> pages =
        admin.pages(project.path("stack-rollups"), "sort", "-users", "limit", "1");

    assertThat(pages).flatExtracting(page -> page.column("users")).containsExactly("6000", "0");
    assertThat(pages.get(0).column("total_users")).containsExactly("6000");
    assertThat(admin.get(project.path("stack-rollups")).column("users"))
        .containsExactly("6000", "0");
  }
}
