package dev.stackroll.acceptance.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stores")
class ExceptionlessTest {
  private final ApiClient admin = TestServer.shared().admin();
  private final ApiClient.TestProject project = admin.createProject();
  private final ApiClient client = admin.as(project.key());

  @Test
  void aGetSubmitsOneEvent() {
    admin
        .as(null)
        .get(
            "events/submit/usage",
            "access_token",
            project.key(),
            "source",
            "export",
            "tags",
            "a,b",
            "value",
            "2.5",
            "identity",
            "ann",
            "key",
            "F5",
            "password",
            "x")
        .expect(200);
    JsonNode event = onlyEvent("type:usage source:export tags:b user:ann value:2.5");
    assertThat(event.toString())
        .contains("\"key\":\"F5\"", "[Filtered]")
        .doesNotContain(project.key());
  }

  @Test
  void aClientLearnsOfNewSettingsFromItsNextPost() {
    client.get("projects/config", "v", "0").expect(304);
    admin
        .put(
            project.path("settings/client"),
            Map.of("settings", Map.of("@@log:*", "warn", "beta", true)))
        .expect(200);
    assertThat(admin.submit(project, "Hello").header("X-Exceptionless-ConfigVersion"))
        .contains("1");
    assertThat(client.get("projects/config", "v", "0").body())
        .isEqualTo("{\"settings\":{\"@@log:*\":\"warn\",\"beta\":\"true\"},\"version\":1}");
    client.get("projects/config", "v", "1").expect(304);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDescriptionReachesItsEventWhicheverComesFirst(boolean eventFirst) {
    List<Runnable> steps =
        List.of(
            () -> admin.submit(project, Map.of("type", "error", "reference_id", "order-12345")),
            () ->
                client
                    .post(
                        "events/by-ref/order-12345/user-description",
                        Map.of("EmailAddress", "ann@shop.example", "Description", "It froze"))
                    .expect(202));
    for (Runnable step : eventFirst ? steps : Lists.reverse(steps)) {
      step.run();
      admin.flush();
    }
    assertThat(
            onlyEvent("user.description:froze")
                .at("/data/@user_description/email_address")
                .asText())
        .isEqualTo("ann@shop.example");
    assertThat(
            admin
                .get(project.path("analytics/summary"), "source", "raw")
                .json()
                .at("/totals/errors")
                .asInt())
        .isEqualTo(1);
  }

  @Test
  void aDescriptionNeedsWordsOrAnAddress() {
    for (String body : List.of("{}", "[]", "{\"email_address\":\"nobody\"}")) {
      client.post("events/by-ref/order-12345/user-description", body).problem(422, "unprocessable");
    }
  }

  @Test
  void heartbeatsLengthenASessionUntilItIsClosed() {
    Instant start = TestServer.shared().clock().instant().minusSeconds(600);
    admin.submit(
        project,
        Map.of("type", "session", "reference_id", "session-0001", "date", start.toString()));
    client.get("events/session/heartbeat").expect(200);
    assertThat(
            client
                .get("events/session/heartbeat", "id", "session-0001", "close", "False")
                .expect(200)
                .body())
        .isEmpty();
    assertThat(onlyEvent("value:>=600").get("data").has("sessionend")).isFalse();

    client.get("events/session/heartbeat", "id", "session-0001", "close", "True").expect(200);
    assertThat(onlyEvent("").get("data").has("sessionend")).isTrue();
  }

  private JsonNode onlyEvent(String filter) {
    admin.flush();
    return Iterables.getOnlyElement(admin.get(project.path("events"), "filter", filter).rows());
  }
}
