package dev.stackroll.acceptance.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.acceptance.support.WebhookReceiver;
import dev.stackroll.model.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Gives each test a project, and a receiver that its server may call. */
abstract class WebhookProject {
  static final String ALLOWED = "127.0.0.1";
  static final Map<String, String> SETTINGS =
      Map.of("STACKROLL_ALERTS_ALLOWED_NETWORKS", ALLOWED + "/32");

  static TestServer server;
  static DirectStoreAccess stores;

  final WebhookReceiver receiver = new WebhookReceiver(ALLOWED);
  final TestProject project = admin().createProject();

  @BeforeAll
  static void start() {
    server = TestServer.start(SETTINGS);
    stores = new DirectStoreAccess(server);
  }

  @AfterAll
  static void stop() {
    stores.close();
    server.close();
  }

  /** So that no retry goes to a port that is no longer this test's. */
  @AfterEach
  void removeWebhooks() {
    stores.sql("DELETE FROM webhooks");
    receiver.close();
  }

  static ApiClient admin() {
    return server.admin();
  }

  static JsonNode json(String singleQuoted) {
    return Json.read(singleQuoted.replace('\'', '"'));
  }

  static String[] titles(int count) {
    return IntStream.range(0, count).mapToObj(n -> "Stack" + n).toArray(String[]::new);
  }

  String webhooks() {
    return project.path("webhooks");
  }

  ObjectNode definition() {
    return Json.object().put("name", "Team").put("url", receiver.url());
  }

  /** Gives its path. */
  String add(JsonNode definition) {
    return webhooks() + "/" + admin().post(webhooks(), definition).expect(201).text("id");
  }

  void raise(String... titles) {
    admin().submit(project, Stream.of(titles).map(SampleEvents::named).toList());
    admin().flush();
  }

  static void awaitLog(String webhook, String... newestFirst) {
    await().untilAsserted(() -> assertThat(log(webhook)).containsExactly(newestFirst));
  }

  static List<String> log(String webhook) {
    return admin().get(webhook + "/deliveries").rows().stream().map(WebhookProject::line).toList();
  }

  List<String> lastAttempts() {
    return admin().get(webhooks()).rows().stream()
        .map(webhook -> webhook.path("last_attempt"))
        .map(last -> last.isMissingNode() ? "none" : last.path("error").asText("delivered"))
        .toList();
  }

  static String line(JsonNode delivery) {
    return String.join(
        " ",
        delivery.get("state").asText(),
        delivery.get("attempts").asText(),
        delivery.path("response_status").asText());
  }
}
