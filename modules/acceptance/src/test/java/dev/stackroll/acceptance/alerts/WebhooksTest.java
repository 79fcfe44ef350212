package dev.stackroll.acceptance.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.WebhookReceiver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class WebhooksTest extends WebhookProject {
  @Test
  void aWebhookIsKeptByItsProjectsManagersAndShowsItsSecretOnce() {
    ApiClient manager = admin().withNewToken("manage", project);
    ObjectNode created = (ObjectNode) manager.post(webhooks(), definition()).expect(201).json();
    String path = webhooks() + "/" + created.get("id").asText();

    assertThat(created.remove("secret").asText()).matches("whsec_[A-Za-z0-9+/]{43}=");
    assertThat(manager.get(webhooks()).rows()).containsExactly(created);
    assertThat(created.retain("format", "events", "enabled", "max_per_hour"))
        .isEqualTo(
            json(
                "{'format':'json','events':['stack_created','stack_regressed'],'enabled':true,'max_per_hour':60}"));
    assertThat(manager.put(path, definition().put("format", "slack")).expect(200).json().toString())
        .contains("slack")
        .doesNotContain("whsec_");
    admin().withNewToken("read", project).get(webhooks()).expect(403);
    String elsewhere =
        admin().createProject().path("webhooks/" + path.substring(path.lastIndexOf('/') + 1));
    Stream.of(
            admin().put(elsewhere, definition()),
            admin().delete(elsewhere),
            admin().post(elsewhere + "/test"),
            admin().get(elsewhere + "/deliveries"))
        .forEach(answer -> answer.problem(404, "not_found"));
    manager.delete(path).expect(204);
    assertThat(manager.get(webhooks()).rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          name         | ''
          url          | 'not a url'
          format       | 'xml'
          events       | []
          events       | ['stack_created','test']
          events       | {'a':'stack_created'}
          max_per_hour | 0
          max_per_hour | 1001
          max_per_hour | 1.5
          secret       | 'mine'
          """)
  void aBadFieldIsRefusedByName(String field, String value) {
    ApiReply answer = admin().post(webhooks(), definition().set(field, json(value)));

    assertThat(answer.expect(422).json().get("errors").has(field)).isTrue();
  }

  @Test
  void aProjectHasTwentyWebhooksAtMost() {
    IntStream.range(0, 20).forEach(each -> add(definition()));

    assertThat(admin().post(webhooks(), definition()).problem(409, "conflict")).contains("20");
  }

  @Test
  void anAddressThatTheOperatorHasNotAllowedIsRefusedOnSavingAndOnSending() {
    try (var inner = new WebhookReceiver("127.0.0.2")) {
      ObjectNode definition = definition().put("url", inner.url());

      assertThat(admin().post(webhooks(), definition).problem(422, "unprocessable"))
          .contains("loopback", "alerts.allowed-networks");
      ApiReply tested = admin().post(add(definition.put("enabled", false)) + "/test").expect(200);
      assertThat(tested.text("state")).isEqualTo("failed");
      assertThat(tested.text("error")).contains("loopback");
      assertThat(inner.received).isEmpty();
    }
  }

  @Test
  void aTestIsTriedOnceAndLoggedAndTheLogIsPagedNewestFirst() {
    String webhook = add(definition().put("format", "slack").put("max_per_hour", 1));
    List<JsonNode> tests = new ArrayList<>();
    for (int status : List.of(200, 500, 204)) {
      receiver.status = status;
      tests.add(0, admin().post(webhook + "/test").expect(200).json());
    }

    assertThat(tests)
        .map(WebhookProject::line)
        .containsExactly("delivered 1 204", "failed 1 500", "delivered 1 200");
    assertThat(tests.get(0).fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "id", "event", "title", "state", "attempts", "response_status", "created_utc");
    assertThat(admin().pages(webhook + "/deliveries", "limit", "2"))
        .map(ApiReply::rows)
        .containsExactly(tests.subList(0, 2), tests.subList(2, 3));
    assertThat(receiver.await(1).json().has("blocks")).isTrue();
    admin().get(webhook + "/deliveries", "after", "x").problem(400, "malformed_cursor");
  }

  @Test
  void deletingAProjectRemovesItsWebhooksAndDeliveries() {
    admin().post(add(definition()) + "/test").expect(200);

    admin().delete("projects/" + project.id()).expect(202);

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                stores
                    .sql("SELECT id FROM webhooks UNION SELECT id FROM webhook_deliveries")
                    .isEmpty());
  }
}
