package dev.stackroll.acceptance.promised;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.BridgeSocket;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.JsonLeaves;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.acceptance.support.WebhookReceiver;
import dev.stackroll.client.Addresses;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * The promised names that a running server shows. The server is the test's own, so that no other
 * test adds a metric or an index.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class ServedNamesTest {
  private static final Pattern METRIC_TYPE = Pattern.compile("# TYPE (stackroll_.*)");
  private static final Pattern LABELLED_SAMPLE = Pattern.compile("(?m)^(stackroll_\\w+)\\{(.*)}");

  @AutoClose
  private final TestServer server =
      TestServer.start(
          Map.of("STACKROLL_BRIDGE_PORT", "0", "STACKROLL_ALERTS_ALLOWED_NETWORKS", "127.0.0.1"));

  @AutoClose private final WebhookReceiver receiver = new WebhookReceiver("127.0.0.1");
  private final ApiClient admin = server.admin();
  private final ApiDescription api = new ApiDescription(admin.get("openapi.json").json());

  @Test
  void routesAndTheirParametersAreAsPromised() throws IOException {
    PromisedNames.check("routes.txt", api.routes());
  }

  @Test
  void bodiesProblemCodesAndLiveMessagesAreAsPromised() throws IOException {
    PromisedNames.check("schemas.txt", api.schemas());
  }

  /** Without this, the two tests above would pin only a description. */
  @Test
  void everyReadAnswersWithTheFieldsThatAreDescribed() {
    TestProject project = admin.createProject();
    Map<String, String> ids = fill(project);
    Map<String, String> samples =
        Map.of(
            "by",
            "release",
            "dimension",
            "page",
            "release",
            "1.0.0",
            "ids",
            ids.get("stacks"),
            "compare",
            "previous-period",
            "goal",
            "Bought");
    List<String> faults = new ArrayList<>();

    for (var path : api.document().get("paths").properties()) {
      if (path.getValue().at("/get/responses/200/content").has("application/json")) {
        String route = path.getKey();
        String url = route.replace("{project}", project.id());
        for (var id : ids.entrySet()) {
          url =
              url.replaceFirst(
                  "/" + id.getKey() + "/\\{\\w+}", "/" + id.getKey() + "/" + id.getValue());
        }
        String[] query =
            api.parameters(route, "get").stream()
                .filter(samples::containsKey)
                .flatMap(name -> Stream.of(name, samples.get(name)))
                .toArray(String[]::new);
        ApiClient caller = route.endsWith("/projects/config") ? admin.as(project.key()) : admin;
        ApiReply answer = caller.get(url, query);
        assertThat(answer.status()).as("%s: %s", route, answer.body()).isEqualTo(200);
        faults.addAll(api.faults(route, "get", answer.json()));
      }
    }
    Map<String, Object> step = Map.of("event", "pageview");
    Map.of(
            "query",
                Map.of(
                    "interval", "month", "group_by", List.of("page"), "compare", "previous-period"),
            "funnel", Map.of("steps", List.of(step, step), "breakdown", "source"))
        .forEach(
            (name, body) -> {
              ApiReply answer = admin.post(project.path("analytics/" + name), body).expect(200);
              faults.addAll(
                  api.faults(
                      "/api/v2/projects/{project}/analytics/" + name, "post", answer.json()));
            });

    assertThat(faults).isEmpty();
  }

  @Test
  void filterFieldsAreAsPromised() throws IOException {
    List<String> lines = new ArrayList<>();
    for (var list : admin.get("fields").expect(200).json().properties()) {
      for (JsonNode field : list.getValue()) {
        lines.add(
            list.getKey() + " " + field.get("name").asText() + ": " + field.get("kind").asText());
      }
    }

    PromisedNames.check("filter-fields.txt", lines);
  }

  @Test
  void busRepliesNoticesAndWebhookMessagesAreAsPromised() throws IOException {
    Set<String> lines = new HashSet<>();
    try (var requests = bridge();
        var notices = bridge();
        var target = new WebhookReceiver("127.0.0.1")) {
      JsonNode created = ask(requests, Addresses.CREATE_PROJECT, Map.of("name", "Bus"), lines);
      String project = created.get("id").asText();
      String[] headers = {"token", admin.credential(), "project_id", project};
      Set<String> unheard =
          Sets.newHashSet(
              Addresses.STACK_CREATED,
              Addresses.STACK_REGRESSED,
              Addresses.STACK_CHANGED,
              Addresses.FLUSHED);
      for (String address : unheard) {
        notices.register(address, headers);
      }
      String webhooks = "projects/" + project + "/webhooks";
      String webhook =
          admin.post(webhooks, Map.of("name", "All", "url", target.url())).expect(201).text("id");

      List<JsonNode> events = List.of(error("A"), error("B"), error("C"), Json.object());
      ask(requests, Addresses.SUBMIT, events, lines, project);
      ask(requests, Addresses.TRACK, List.of(pageview(), Json.object()), lines, project);
      ask(requests, Addresses.FLUSH, null, lines);
      JsonNode first = ask(requests, Addresses.RANK_STACKS, Map.of("limit", 1), lines, project);
      Map<String, Object> second =
          Map.of("limit", 1, "include", "total", "after", first.get("next"));
      JsonNode stack = ask(requests, Addresses.RANK_STACKS, second, lines, project).at("/rows/0");
      ask(requests, Addresses.STACK_STATS, null, lines, project);
      ask(requests, Addresses.QUERY, Map.of("source", "raw"), lines, project);
      ask(requests, Addresses.ENSURE_PROJECT, Map.of("name", "Bus"), lines);
      ask(requests, Addresses.LIST_PROJECTS, null, lines);
      addFields("a refusal", requests.request(Addresses.FLUSH, null), lines);

      admin.post("stacks/" + stack.get("id").asText() + "/mark-fixed?version=1.0.0").expect(200);
      server.clock().advance(Duration.ofSeconds(1));
      ask(requests, Addresses.SUBMIT, error(stack.get("title").asText()), lines, project);
      admin.flush();
      while (!unheard.isEmpty()) {
        JsonNode notice = notices.read();
        unheard.remove(notice.get("address").asText());
        addFields(notice.get("address").asText(), notice.get("body"), lines);
      }
      target.await(4);
      admin.post(webhooks + "/" + webhook + "/test").expect(200);
      for (WebhookReceiver.Received message : target.received) {
        addFields("webhook " + message.json().get("type").asText(), message.json(), lines);
      }
    }

    PromisedNames.check("messages.txt", lines);
  }

  @Test
  void metricsAndTheirLabelsAreAsPromised() throws IOException {
    // These show only once they have something to count.
    ApiClient sender = admin.as(admin.createProject().key());
    sender.post("events", error("A"), "Idempotency-Key", "once").expect(202);
    sender.post("events", error("B"), "Idempotency-Key", "once").expect(422);
    TestProject project = admin.createProject();
    admin
        .as(project.key())
        .post("/api/" + project.id() + "/envelope", "{}\n{\"type\":\"attachment\"}\nx\n")
        .expect(200);
    admin.post("admin/sweep").expect(204);
    admin.get("stacks").expect(200);
    try (var listener = bridge()) {
      listener.register(Addresses.FLUSHED, "token", admin.credential());
    }

    String scraped = admin.get("/metrics").expect(200).body();
    List<String> lines = new ArrayList<>();
    METRIC_TYPE.matcher(scraped).results().forEach(type -> lines.add(type.group(1)));
    for (MatchResult sample : LABELLED_SAMPLE.matcher(scraped).results().toList()) {
      lines.add(sample.group(1) + " by " + sample.group(2).replaceAll("=\"[^\"]*\"", ""));
    }

    PromisedNames.check("metrics.txt", lines);
  }

  @Test
  void indicesAndTheirMappingsAreAsPromised() throws IOException {
    List<String> lines = new ArrayList<>();
    try (var stores = new DirectStoreAccess(server)) {
      for (var index : stores.call(HttpMethod.GET, "/$-*", null).properties()) {
        String kind =
            index
                .getKey()
                .replace(server.name() + "-", "")
                .replaceFirst("-(old|\\d{4}-\\d\\d)$", "-*");
        index
            .getValue()
            .get("aliases")
            .forEachEntry(
                (alias, options) ->
                    lines.add(kind + " has the alias " + alias.replace(server.name() + "-", "")));
        JsonLeaves.of(index.getValue().get("mappings"))
            .forEach(
                (path, value) ->
                    lines.add(
                        kind + " " + path.replace("properties.", "") + " = " + value.asText()));
      }
    }

    PromisedNames.check("indices.txt", lines);
  }

  /** Gives a project one of most things, and their ids by the word before them in a path. */
  private Map<String, String> fill(TestProject project) {
    admin.as(project.serverKey()).post("track", pageview()).expect(202);
    ObjectNode error = error("A").put("reference_id", "reference-1");
    error.withObject("/data/@user").put("identity", "u1");
    error
        .withObject("/data/@error")
        .putArray("stack_trace")
        .addObject()
        .put("name", "pay")
        .put("line_number", 1);
    admin.submit(project, error);
    admin.flush();
    admin.withNewToken("read", project);
    admin.post("accounts", Map.of("email", "ops@example.com")).expect(201);
    admin
        .put(project.path("members"), Map.of("email", "ops@example.com", "role", "viewer"))
        .expect(200);
    admin.put(project.path("domains/shop.example"), Map.of()).expect(200);
    admin.post(project.path("goals"), Map.of("name", "Bought", "event", "purchase")).expect(201);
    JsonNode event = admin.get(project.path("events")).rows().get(0);
    JsonNode index =
        admin
            .post(
                project.path("analytics/indexes"),
                Map.of("dimension", "source", "group_by", List.of("page")))
            .expect(201)
            .json();
    String webhook =
        admin
            .post(project.path("webhooks"), Map.of("name", "All", "url", receiver.url()))
            .expect(201)
            .text("id");
    admin.post(project.path("webhooks/" + webhook + "/test")).expect(200);
    return Map.of(
        "by-ref", "reference-1",
        "events", event.get("id").asText(),
        "stacks", event.get("stack_id").asText(),
        "indexes", index.get("id").asText(),
        "definitions", index.get("definition").asText(),
        "webhooks", webhook);
  }

  private BridgeSocket bridge() throws IOException {
    return new BridgeSocket(server.stackroll().bridgePort().orElseThrow());
  }

  private JsonNode ask(
      BridgeSocket bridge, String address, Object body, Set<String> lines, String... project)
      throws IOException {
    JsonNode reply =
        project.length == 0
            ? bridge.request(address, body, "token", admin.credential())
            : bridge.request(address, body, "token", admin.credential(), "project_id", project[0]);
    assertThat(reply.get("type").asText()).as("%s", reply).isEqualTo("message");
    addFields(address, reply.get("body"), lines);
    return reply.get("body");
  }

  private static void addFields(String message, JsonNode body, Set<String> lines) {
    JsonLeaves.of(body)
        .forEach(
            (path, value) ->
                lines.add(
                    "%s %s: %s"
                        .formatted(
                            message,
                            path.replaceAll("\\[\\d+]", "[]"),
                            Text.lower(value.getNodeType().name()))));
  }

  private static ObjectNode error(String title) {
    ObjectNode event =
        Json.object().put("type", "error").put("release", "1.0.0").put("tags", "shop");
    event.withObject("/data/@error").put("type", title).put("message", title);
    return event;
  }

  private static ObjectNode pageview() {
    return Json.object()
        .put("name", "pageview")
        .put("visitor", "u1")
        .put("url", "https://shop.example/");
  }
}
