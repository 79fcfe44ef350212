package dev.stackroll.acceptance.upgrading;

import static io.vertx.core.http.HttpMethod.POST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.client.StackSearch;
import dev.stackroll.client.StackrollClient;
import dev.stackroll.model.Json;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The first format did not index the e-mail address of a user who also has an id. */
@Tag("stores")
class UserEmailsUpgradeTest {
  private static final String WARNING = "X-Stackroll-Warning";
  private static final String ADDRESS = "ann@example.com";

  @Test
  void searchesWarnAndAnErasureWaitsUntilOlderEventsHaveTheirAddress() {
    try (TestServer server = TestServer.start(Map.of());
        var stores = new DirectStoreAccess(server.name())) {
      ApiClient api = server.admin();
      ApiClient.TestProject project = api.createProject();
      api.submit(
          project,
          Json.read(
              "{\"@user\":{\"identity\":\"42\",\"data\":{\"email\":\"%s\"}}}".formatted(ADDRESS)));
      api.flush();
      await().until(() -> api.get("events", "filter", ADDRESS).header(WARNING).isEmpty());
      putBackInFirstFormat(stores);

      for (String route : List.of("events", "stack-rollups", "stack-rollups/stats", "export")) {
        for (String filter : List.of(ADDRESS, "type:log -user.email:" + ADDRESS)) {
          assertThat(api.get(project.path(route), "filter", filter).expect(200).header(WARNING))
              .isPresent();
        }
        assertThat(api.get(project.path(route), "filter", "type:log").header(WARNING)).isEmpty();
      }
      assertTheBusWarns(server, project);
      assertThat(api.get("events", "filter", ADDRESS).rows()).isEmpty();
      assertThat(
              api.post(project.path("erase"), Map.of("id", ADDRESS))
                  .problem(503, "storage_failure"))
          .contains("repeat it", "still being indexed");

      server.restart(Map.of());

      ApiReply found =
          await()
              .until(
                  () -> server.admin().get("events", "filter", ADDRESS),
                  reply -> reply.header(WARNING).isEmpty());
      assertThat(found.rows()).hasSize(1);
      assertThat(server.admin().post(project.path("erase"), Map.of("id", ADDRESS)).text("events"))
          .isEqualTo("1");
    }
  }

  private static void assertTheBusWarns(TestServer server, ApiClient.TestProject project) {
    Vertx host = Vertx.vertx();
    try {
      host.deployVerticle(server.stackroll().localBus()).await();
      StackrollClient client = StackrollClient.create(host);
      StackSearch all = StackSearch.in(project.id());

      assertThat(client.rankStacks(all.filter(ADDRESS)).await().warnings()).hasSize(1);
      assertThat(client.stackStats(all.filter(ADDRESS)).await().warnings()).hasSize(1);
      assertThat(client.rankStacks(all).await().warnings()).isEmpty();
    } finally {
      host.close().await();
    }
  }

  private static void putBackInFirstFormat(DirectStoreAccess stores) {
    var hit = stores.call(POST, "/$-events/_search", "{}").at("/hits/hits/0");
    stores.call(
        POST,
        "/%s/_update/%s?refresh=true"
            .formatted(hit.get("_index").asText(), hit.get("_id").asText()),
        "{'doc':{'user':'42','user_words':'42'}}");
    stores.database.execute("DELETE FROM index_rewrites", Tuple.tuple()).await();
  }
}
