package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stack that was first met on staging is still new when it reaches production. */
@Tag("stores")
class NewInEnvironmentTest {
  private static final String NEW = " first_occurrence:[now-7d TO now]";

  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject();

  @BeforeEach
  void postHistory() {
    post(
        event("cart", 20, "staging", "1.0"),
        event("cart", 2, "Production", "1.1"),
        event("cart", 1, "staging", "1.2"),
        event("login", 20, "production", "1.0"),
        event("login", 1, "production", "1.1"));
  }

  @Test
  void aFilterThatNamesAnEnvironmentAsksHowTheStackBeganThere() {
    assertCartIsNewInProduction();
    assertThat(titles("environment:staging" + NEW)).isEmpty();
    assertThat(titles("environment:(staging OR production)" + NEW)).containsExactly("cart");
    assertThat(titles("environment:prod*" + NEW)).isEmpty();
    assertThat(titles(NEW)).isEmpty();
    assertThat(newStacks("")).isEqualTo("0");
  }

  @Test
  void itHoldsAfterTheFirstEventsHaveExpired() {
    expireFirstEvents();

    assertCartIsNewInProduction();
  }

  @Test
  void aLateEventMovesTheStartBack() {
    post(event("cart", 10, "production", "1.0"));

    assertThat(titles("environment:production" + NEW)).isEmpty();
    assertThat(titles("environment:production first_release:1.1")).isEmpty();
  }

  @Test
  void theStacksOfAnEarlierReleaseLearnTheirStartsFromRawEvents() {
    forgetStartsAsAnEarlierReleaseWould();
    post(event("login", 0, "production", "1.1"));
    assertThat(titles("environment:production" + NEW)).doesNotContain("login");

    server.copyRollups();
    admin.flush();

    assertCartIsNewInProduction();
  }

  @Test
  void oneStacksFloodOfEnvironmentsCostsTheOthersNoStarts() {
    for (int post = 0; post < 3; post++) {
      int first = post * 5_000;
      post(
          IntStream.range(first, first + 5_000)
              .mapToObj(n -> event("flood", 1, "preview" + n, "1.0"))
              .toArray(ObjectNode[]::new));
    }
    forgetStartsAsAnEarlierReleaseWould();

    server.copyRollups();
    admin.flush();

    assertCartIsNewInProduction();
  }

  @Test
  void anEarlierReleasesStackThatHasLostEventsIsJudgedByItsWholeLife() {
    expireFirstEvents();
    forgetStartsAsAnEarlierReleaseWould();
    server.copyRollups();
    post(event("login", 0, "production", "1.1"));

    assertThat(titles("environment:production" + NEW)).isEmpty();
    assertThat(titles("environment:production first_release:1.0")).hasSize(2);
  }

  private void assertCartIsNewInProduction() {
    assertThat(titles("environment:production" + NEW)).containsExactly("cart");
    assertThat(titles("environment:production first_release:1.1")).containsExactly("cart");
    assertThat(titles("environment:production first_release:1.0")).containsExactly("login");
    assertThat(newStacks("environment:production")).isEqualTo("1");
  }

  private void expireFirstEvents() {
    admin.retain(project, "stacked_events", 10);
    admin.post("admin/sweep").expect(204);
  }

  private void forgetStartsAsAnEarlierReleaseWould() {
    try (var stores = new DirectStoreAccess(server)) {
      stores.sql(
          "UPDATE stacks SET environment_starts = DEFAULT, environment_starts_due = true,"
              + " version = version + 1, dirty = true WHERE project_id = %s",
          project.id());
    }
  }

  private ObjectNode event(String stack, int daysAgo, String environment, String release) {
    Instant date = server.clock().instant().minus(Duration.ofDays(daysAgo).plusMinutes(1));
    return SampleEvents.named(stack, date).put("environment", environment).put("release", release);
  }

  private void post(ObjectNode... events) {
    admin.submit(project, List.of(events));
    admin.flush();
  }

  private List<String> titles(String filter) {
    return admin.get(project.path("stack-rollups"), "filter", filter).expect(200).column("title");
  }

  private String newStacks(String filter) {
    return admin
        .get(project.path("stack-rollups/stats"), "time", "7d", "filter", filter)
        .text("new_stacks");
  }
}
