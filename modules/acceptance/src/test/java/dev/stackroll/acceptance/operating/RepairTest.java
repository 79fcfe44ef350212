package dev.stackroll.acceptance.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.RawConnection;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What callers see while something is wrong, and how an admin mends it. */
@Tag("stores")
class RepairTest {
  private final TestServer server = TestServer.start(Map.of());
  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aChangeThatCannotReachTheIndexIsStoredAndShowsLater() {
    admin.submit(project, SampleEvents.named("bug"));
    admin.flush();
    String stack = "stacks/" + admin.get("stacks").column("id").get(0);
    changeIndex(HttpMethod.PUT, "-stacks/_settings", "{\"index.blocks.write\":true}");

    ApiReply unfinished = admin.post(stack + "/mark-fixed");

    assertThat(unfinished.problem(503, "storage_failure")).startsWith("The change is stored");
    assertThat(unfinished.header("Retry-After")).isPresent();
    assertThat(admin.get(stack).text("status")).isEqualTo("fixed");

    changeIndex(HttpMethod.PUT, "-stacks/_settings", "{\"index.blocks.write\":false}");
    admin.flush();
    assertThat(admin.get("stacks", "filter", "status:fixed").rows()).hasSize(1);
  }

  @Test
  void deadLettersAreListedAndReplayedWithoutCountingTwice() {
    server.clock().set(Instant.parse("2031-05-20T12:00:00Z"));
    String index = "-events-v1-2031-05";
    changeIndex(
        HttpMethod.PUT, index, "{\"mappings\":{\"properties\":{\"count\":{\"type\":\"byte\"}}}}");
    admin.submit(project, Collections.nCopies(3, SampleEvents.named("bug").put("count", 1_000)));
    admin.flush();

    List<ApiReply> pages = admin.pages("admin/dead-letters", "limit", "2");
    assertThat(pages).extracting(page -> page.rows().size()).containsExactly(2, 1);
    assertThat(pages.get(0).column("reason")).allMatch(reason -> reason.contains("count"));
    assertThat(admin.get("admin/dead-letters", "limit", "3").link("next")).isEmpty();
    assertThat(admin.get("admin/pipeline").text("dead_letters")).isEqualTo("3");
    assertThat(admin.post("admin/dead-letters/replay").text("failed")).isEqualTo("3");

    changeIndex(HttpMethod.DELETE, index, null);
    ApiReply one =
        admin.post("admin/dead-letters/replay", Map.of("ids", pages.get(1).column("id")));
    assertThat(one.text("indexed")).isEqualTo("1");
    assertThat(admin.get("events").column("id")).isEqualTo(pages.get(1).column("event_id"));

    assertThat(admin.post("admin/dead-letters/replay").text("indexed")).isEqualTo("2");
    assertThat(admin.get("admin/dead-letters").rows()).isEmpty();
    assertThat(admin.get("admin/pipeline").json().toString())
        .contains("\"backlog_events\":0,", "\"dead_letters\":0,", "\"events_accepted\":3,");
    assertThat(admin.get("stack-rollups").column("total")).containsExactly("3000");
    assertThat(admin.get("stacks").column("total_occurrences")).containsExactly("3000");
  }

  @Test
  void aPostInProgressIsStillAnsweredWhileTheServerStops() throws IOException {
    CompletableFuture<Void> restarted;
    try (var connection = new RawConnection(admin)) {
      connection.begin(
          "POST /api/v2/events", project.key(), "Content-Length: 4", "Expect: 100-continue");
      connection.answer().expect(100);

      restarted = CompletableFuture.runAsync(() -> server.restart(Map.of()));
      await().until(this::refusesConnections);

      connection.send("last").answer().expect(202);
    }
    restarted.join();
    server.admin().flush();
    assertThat(server.admin().get("events").column("message")).containsExactly("last");
  }

  private boolean refusesConnections() throws IOException {
    try {
      new RawConnection(admin).close();
      return false;
    } catch (ConnectException refused) {
      return true;
    }
  }

  private void changeIndex(HttpMethod method, String afterPrefix, String body) {
    try (var stores = new DirectStoreAccess(server)) {
      stores.call(method, "/$" + afterPrefix, body);
    }
  }
}
