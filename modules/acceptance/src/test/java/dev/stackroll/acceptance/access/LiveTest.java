package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.messaging.Notices;
import dev.stackroll.messaging.Notices.ChangedStack;
import dev.stackroll.model.Json;
import dev.stackroll.model.StackStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class LiveTest {
  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject();
  private final String live = project.path("live");

  @Test
  void whatATimersFlushAnnouncesAlreadyShowsInReads() {
    // Its search keeps the index from being idle, when it would refresh for the next read anyway.
    LogStacks.newStack(admin, project);
    try (LiveSocketClient watcher = LiveSocketClient.of(admin, live)) {
      admin.submit(project, List.of(LogStacks.from("late"), LogStacks.from("late")));

      JsonNode changed =
          Iterables.getLast(
                  watcher.until(message -> message.at("/stacks/0/total_occurrences").asInt() == 2))
              .at("/stacks/0");

      String id = changed.get("id").asText();
      assertThat(
              admin
                  .get(project.path("stack-rollups"), "filter", "source:late status:open")
                  .column("total"))
          .containsExactly("2");
      assertThat(changed)
          .isEqualTo(
              Json.object()
                  .put("id", id)
                  .put("status", "open")
                  .put("total_occurrences", 2)
                  .put("last_occurrence", admin.get("stacks/" + id).text("last_occurrence"))
                  .put("is_deleted", false));
    }
  }

  @Test
  void aTrackedEventIsAnnouncedOnceRawReadsCountIt() {
    var query = Map.of("time", "24h", "metrics", List.of("pageviews"), "source", "raw");
    try (LiveSocketClient watcher = LiveSocketClient.of(admin, live)) {
      admin
          .as(project.serverKey())
          .post("track", Map.of("name", "pageview", "visitor", "v"))
          .expect(202);

      assertThat(watcher.next())
          .isEqualTo(
              Json.read(
                  "{\"type\":\"changes\",\"project_id\":\"%s\",\"stacks\":[],\"more_stacks\":false,\"analytics\":true}"
                      .formatted(project.id())));
      assertThat(
              admin
                  .post(project.path("analytics/query"), query)
                  .expect(200)
                  .json()
                  .at("/totals/pageviews")
                  .asInt())
          .isEqualTo(1);
    }
  }

  @Test
  void aViewerHearsOfTriageInTheirProjectsAndNothingOfOthers() {
    TestProject other = admin.createProject();
    SignedInBrowser viewer = SignedInBrowser.invitedBy(admin).as("viewer", project, admin);
    String stack = LogStacks.newStack(admin, project);
    try (LiveSocketClient watcher = LiveSocketClient.of(viewer, "live")) {
      LogStacks.newStack(admin, other);
      admin.post("stacks/" + stack + "/mark-fixed").expect(200);
      List<JsonNode> heard =
          watcher.until(message -> message.at("/stacks/0/status").asText().equals("fixed"));
      admin.delete("stacks/" + stack).expect(202);
      heard.addAll(watcher.until(message -> message.at("/stacks/0/is_deleted").asBoolean()));

      assertThat(heard)
          .allMatch(
              message ->
                  message.get("project_id").asText().equals(project.id())
                      && !message.get("analytics").asBoolean());
    }
    viewer.get(other.path("stacks")).expect(404);
    assertThat(
            LiveSocketClient.refusal(
                viewer.client(), other.path("live"), "Cookie", viewer.cookie()))
        .isEqualTo(404);
    assertThat(
            LiveSocketClient.refusal(
                viewer.client(), live, "Cookie", viewer.cookie(), "Origin", "http://127.0.0.1:1"))
        .isEqualTo(403);
  }

  @Test
  void aHandshakeIsRefusedAsAnyReadIs() {
    assertThat(LiveSocketClient.refusal(admin.as(null), live)).isEqualTo(401);
    assertThat(LiveSocketClient.refusal(admin.as(project.key()), live)).isEqualTo(403);
    assertThat(LiveSocketClient.refusal(admin.withNewToken("read", admin.createProject()), live))
        .isEqualTo(404);
    assertThat(LiveSocketClient.refusal(admin, "about/live")).isEqualTo(404);
    assertThat(admin.get(live).problem(400, "invalid_request")).contains("WebSocket");
  }

  @Test
  void aBurstBecomesAMessageASecondWithEachStacksLatestState() {
    try (LiveSocketClient watcher = LiveSocketClient.of(admin, live)) {
      long start = System.nanoTime();
      IntStream.rangeClosed(1, 5_000)
          .forEach(total -> publish(server, stacks(projectId(), 1, total)));
      int messages =
          watcher
              .until(message -> message.at("/stacks/0/total_occurrences").asInt() == 5_000)
              .size();
      assertThat(messages)
          .isLessThanOrEqualTo(1 + (int) Duration.ofNanos(System.nanoTime() - start).toSeconds());

      publish(server, stacks(projectId(), 201, 1));
      JsonNode crowded = watcher.next();
      assertThat(crowded.get("stacks")).hasSize(200);
      assertThat(crowded.get("more_stacks").asBoolean()).isTrue();
    }
  }

  @Test
  void aSocketClosesOnSignOutRevocationOrRemovalAndHearsNoMore() {
    SignedInBrowser leaving = SignedInBrowser.invitedBy(admin).as("viewer", project, admin);
    SignedInBrowser removed = SignedInBrowser.invitedBy(admin).as("viewer", project, admin);
    TestProject quiet = admin.createProject();
    ApiReply token =
        admin.post(
            "tokens", Map.of("name", "live", "role", "read", "projects", List.of(quiet.id())));
    List<LiveSocketClient> watchers =
        List.of(
            LiveSocketClient.of(leaving, "live"),
            LiveSocketClient.of(removed, live),
            LiveSocketClient.of(admin.as(token.text("token")), "live"));

    leaving.send("POST", "auth/sign-out").expect(204);
    admin.delete(project.path("members/" + removed.id())).expect(204);
    admin.delete("tokens/" + token.text("id")).expect(204);
    publish(server, stacks(projectId(), 1, 1));

    assertThat(watchers)
        .allSatisfy(
            watcher -> {
              assertThat(watcher.closeCode()).isEqualTo(4403);
              assertThat(watcher.unread()).isEmpty();
            });
  }

  @Test
  void aClientThatSendsIsClosed() {
    try (LiveSocketClient brief = LiveSocketClient.of(admin, live);
        LiveSocketClient wordy = LiveSocketClient.of(admin, live)) {
      brief.send("hello");
      wordy.send("x".repeat(1_000));

      assertThat(brief.closeCode()).isEqualTo(1003);
      assertThat(wordy.closeCode()).isEqualTo(1009);
    }
  }

  @Test
  void aCallersSocketsAreBoundedAndGivenBack() {
    ApiClient token = admin.withNewToken("read", project);
    List<LiveSocketClient> watchers =
        Stream.generate(() -> LiveSocketClient.connecting(token, live)).limit(32).toList();

    assertThat(LiveSocketClient.refusal(token, live)).isEqualTo(429);
    LiveSocketClient.of(admin, live).close();
    watchers.forEach(LiveSocketClient::close);

    await().until(() -> openSockets() == 0);
    LiveSocketClient.of(token, live).close();
  }

  @Test
  void aClientThatStopsReadingIsCutOff() {
    try (LiveSocketClient frozen = LiveSocketClient.of(admin, "live")) {
      frozen.stopReading();

      // Each round is megabytes, of projects that do not exist, to overfill the kernel's buffers.
      await()
          .atMost(Duration.ofSeconds(40))
          .pollInterval(Duration.ofMillis(500))
          .until(
              () -> {
                LongStream.range(0, 200)
                    .forEach(i -> publish(server, stacks(Long.MAX_VALUE - i, 200, 1)));
                return openSockets() == 0;
              });
    }
  }

  private long projectId() {
    return Long.parseLong(project.id());
  }

  private double openSockets() {
    return admin
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("stackroll_live_sockets "))
        .mapToDouble(line -> Double.parseDouble(line.replaceFirst(".* ", "")))
        .findFirst()
        .orElseThrow();
  }

  private static List<ChangedStack> stacks(long projectId, int count, long total) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new ChangedStack(
                    "%024x".formatted(i), projectId, StackStatus.OPEN, total, 0, false))
        .toList();
  }

  private static void publish(TestServer server, List<ChangedStack> stacks) {
    Notices.STACKS_CHANGED.publish(server.stackroll().vertx(), new Notices.StacksChanged(stacks));
  }
}
