package dev.stackroll.acceptance.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stores")
class AccessTest {
  private static final ApiClient admin = TestServer.shared().admin();
  private static TestProject mine;
  private static TestProject theirs;
  private static ApiClient reader;
  private static ApiClient manager;
  private static JsonNode myEvent;
  private static JsonNode theirEvent;

  @BeforeAll
  static void twoProjectsWithOneEventEach() {
    mine = admin.createProject();
    theirs = admin.createProject();
    reader = admin.withNewToken("read", mine);
    manager = admin.withNewToken("manage", mine);
    admin.submit(mine, SampleEvents.named("mine").put("reference_id", "shared-reference"));
    admin.submit(theirs, SampleEvents.named("theirs").put("reference_id", "shared-reference"));
    admin.flush();
    myEvent = admin.get(mine.path("events")).rows().get(0);
    theirEvent = admin.get(theirs.path("events")).rows().get(0);
  }

  @Test
  void everyDocumentedRouteThatIsNotOpenRefusesAStrangerAndAllButSubmissionRefuseAKey() {
    JsonNode paths = admin.as(null).get("openapi.json").json().required("paths");
    List<String> open = new ArrayList<>();
    for (var path : paths.properties()) {
      String url = path.getKey().replace("{project}", mine.id()).replaceAll("\\{\\w+}", "1");
      for (String method : List.of("get", "post", "put", "patch", "delete")) {
        JsonNode operation = path.getValue().path(method);
        if (operation.has("security") && operation.get("security").isEmpty()) {
          open.add(url);
          int toEmptyPost = url.endsWith("/sign-out") ? 204 : url.contains("/auth/") ? 422 : 400;
          call(null, method, url).expect(method.equals("get") ? 200 : toEmptyPost);
        } else if (!operation.isMissingNode()) {
          // With no other key, an envelope is read for one.
          call(null, method, url).expect(url.endsWith("/envelope") ? 400 : 401);
          call("f".repeat(32), method, url).problem(401, "unauthenticated");
          if (operation.path("security").findValues("key").isEmpty()) {
            call(mine.key(), method, url).problem(403, "forbidden");
            call(mine.serverKey(), method, url).problem(403, "forbidden");
          }
        }
      }
    }
    assertThat(open)
        .containsExactlyInAnyOrder(
            "/health/live",
            "/health/ready",
            "/health/outages",
            "/metrics",
            "/api/v2/about",
            "/api/v2/openapi.json",
            "/api/v2/auth/me",
            "/api/v2/auth/sign-in",
            "/api/v2/auth/sign-out",
            "/api/v2/auth/link",
            "/api/v2/auth/redeem",
            "/api/event",
            "/script.js");
  }

  private static ApiReply call(String credential, String method, String url) {
    ApiClient client = admin.as(credential);
    return switch (method) {
      case "get" -> client.get(url);
      case "post" -> client.post(url);
      case "put" -> client.put(url, Map.of());
      case "patch" -> client.patch(url, Map.of());
      default -> client.delete(url);
    };
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"stack-rollups", "stacks", "stacks?mode=summary", "events", "events?mode=summary"})
  void noFilterReachesPastTheTokensProjects(String list) {
    String either = "project:%s OR project:%s".formatted(theirs.id(), mine.id());

    for (String filter : List.of("", either, "NOT project:0")) {
      assertThat(reader.get(list, "filter", filter).column("project_id"))
          .containsExactly(mine.id());
    }
    assertThat(admin.get(mine.path(list), "filter", either).column("project_id"))
        .containsExactly(mine.id());
    assertThat(admin.get(list, "filter", either).column("project_id"))
        .containsExactlyInAnyOrder(mine.id(), theirs.id());
  }

  @Test
  void totalsReferencesAndProjectListsCoverOnlyTheTokensProjects() {
    assertThat(reader.get("stack-rollups/stats").text("total_events")).isEqualTo("1");
    assertThat(reader.get("events", "include", "total").header("X-Result-Count")).contains("1");
    assertThat(reader.get("events/by-ref/shared-reference").column("source"))
        .containsExactly("mine");
    assertThat(reader.get("projects").column("id")).containsExactly(mine.id());
    assertThat(admin.withNewToken("read", mine, theirs).get("events").column("source"))
        .containsExactlyInAnyOrder("mine", "theirs");
  }

  @Test
  void anotherProjectsThingsAreNotFound() {
    String stack = "stacks/" + theirEvent.get("stack_id").asText();

    for (String path :
        List.of(
            "projects/" + theirs.id(),
            theirs.path("stack-rollups"),
            theirs.path("events"),
            stack,
            stack + "/events",
            stack + "/occurrences",
            "events/" + theirEvent.get("id").asText())) {
      admin.get(path).expect(200);
      manager.get(path).problem(404, "not_found");
    }
    manager.post(stack + "/mark-fixed").problem(404, "not_found");
    manager.delete(stack).problem(404, "not_found");
    manager.post(theirs.path("events"), "Hello").problem(404, "not_found");
    admin.as(mine.key()).post(theirs.path("events"), "Hello").problem(404, "not_found");
  }

  @Test
  void aBulkChangeSkipsTheStacksOfOtherProjects() {
    String myStack = myEvent.get("stack_id").asText();
    String theirStack = theirEvent.get("stack_id").asText();

    ApiReply changed = manager.post("stacks/%s,%s/mark-critical".formatted(theirStack, myStack));

    assertThat(changed.expect(200).json().get("ids")).isEqualTo(Json.array().add(myStack));
    assertThat(admin.get("stacks/" + theirStack).text("occurrences_are_critical"))
        .isEqualTo("false");
  }

  @Test
  void aReadTokenChangesNothingAndSeesNoKeys() {
    String stack = "stacks/" + myEvent.get("stack_id").asText();

    for (String change :
        List.of(
            "mark-fixed",
            "mark-snoozed",
            "change-status",
            "mark-critical",
            "add-link",
            "remove-link")) {
      reader.post(stack + "/" + change).problem(403, "forbidden");
    }
    reader.delete(stack + "/mark-critical").problem(403, "forbidden");
    reader.delete(stack).problem(403, "forbidden");
    reader.post(mine.path("events"), "Hello").problem(403, "forbidden");
    assertThat(reader.get("projects").body()).doesNotContain(mine.key(), mine.serverKey());
    assertThat(manager.get("projects").body()).contains(mine.key(), mine.serverKey());
    reader.flush();
  }

  @Test
  void onlyAnAdminManagesProjectsTokensAndTheServer() {
    for (String path :
        List.of("projects", "tokens", "admin/dead-letters/replay", "admin/stack-index/rebuild")) {
      manager.post(path, "{}").problem(403, "forbidden");
    }
    manager.get("tokens").problem(403, "forbidden");
    manager.delete("tokens/1").problem(403, "forbidden");
    manager.get("admin/dead-letters").problem(403, "forbidden");
    admin.withNewToken("admin").get("tokens").expect(200);
  }

  @Test
  void aKeyIsTakenInEveryWayThatClientsSendOne() {
    TestProject project = admin.createProject();
    String key = project.key();
    ApiClient stranger = admin.as(null);

    for (String header :
        List.of(
            "bearer " + key,
            "Bearer " + project.serverKey(),
            "Token " + key,
            basic("client:" + key),
            basic(key + ":x-oauth-basic"),
            basic(key + ":"))) {
      stranger.post("events", "Hello", "Authorization", header).expect(202);
    }
    for (String parameter : List.of("access_token", "api_key", "apikey")) {
      stranger.post("events?" + parameter + "=" + key, "Hello").expect(202);
    }
    admin.as(key).post(project.path("events"), "Hello").expect(202);
    admin.withNewToken("manage", project).post(project.path("events"), "Hello").expect(202);
    assertThat(admin.post("events", "Hello").problem(403, "forbidden")).contains("/projects/{id}");
    admin.flush();

    assertThat(admin.get(project.path("stack-rollups/stats")).text("total_events")).isEqualTo("11");
  }

  private static String basic(String pair) {
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }
}
