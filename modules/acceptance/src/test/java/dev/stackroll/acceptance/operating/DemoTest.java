package dev.stackroll.acceptance.operating;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Project;
import dev.stackroll.server.demo.Demo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class DemoTest {
  private static final int FEW_VISITS_A_DAY = 8;

  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();

  @Test
  void anInterruptedFillIsReplacedByAWholeOneWhichIsThenLeftAlone() {
    String interrupted = admin.createProject(Demo.UNFINISHED_NAME, "UTC").id();

    Project demo = ensure();

    assertThat(ensure()).isEqualTo(demo);
    assertThat(demo.name()).isEqualTo("Demo");
    admin.get("projects/" + interrupted).expect(404);
    assertThat(get(demo, "goals").column("name"))
        .containsExactly("Purchase", "Signup", "Added to cart");
    assertThat(get(demo, "stacks", "limit", "100").column("status"))
        .contains("open", "fixed", "regressed", "ignored");
    assertEveryErrorOnAPageFoundItsVisit(demo);
  }

  private void assertEveryErrorOnAPageFoundItsVisit(Project demo) {
    JsonNode totals =
        get(demo, "analytics/summary", "time", "70d").expect(200).json().required("totals");
    int onPages =
        get(demo, "stack-rollups/stats", "filter", "type:error _exists_:path")
            .json()
            .required("total_events")
            .asInt();

    assertThat(
            totals.required("errors").asInt() - totals.required("errors_without_session").asInt())
        .isPositive()
        .isEqualTo(onPages);
  }

  private Project ensure() {
    return server.stackroll().demo().ensure(FEW_VISITS_A_DAY);
  }

  private ApiReply get(Project project, String route, String... query) {
    return admin.get("projects/" + project.id() + "/" + route, query);
  }
}
