package dev.stackroll.acceptance.rollups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import io.vertx.core.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class BackfillTest {
  private static final int OLD_VIEWS = 3_000;
  private static final String QUERY =
      "{'time':'3d','filter':'source:GitHub','group_by':['country'],'metrics':['events','sessions','bounces'],'order_by':['country']}";

  private final TestServer server = TestServer.shared();
  private final RulesApi api = RulesApi.ofNewProject(server);
  private final Instant start = server.clock().instant().minus(Duration.ofHours(5));

  @Test
  void anIndexIsUsedOnlyOnceItsHistoryIsWholeAndItsRowsGoWithIt() {
    track(0, OLD_VIEWS);
    server.admin().flush();
    try (var stores = new DirectStoreAccess(server)) {
      stores.breakNewDefinitions(api.project());
      ApiReply index =
          api.post("indexes", "{'dimension':'source','group_by':['country']}").expect(201);
      String path = "indexes/" + index.text("id");

      JsonNode stuck = api.awaitState(path, "failed");
      assertThat(stuck.at("/backfill/events_total").asInt()).isEqualTo(OLD_VIEWS);
      JsonNode meanwhile = api.post("query", QUERY).expect(200).json();
      assertThat(ApiReply.lines(meanwhile)).containsExactly("DE 750 375 0", "US 750 375 0");
      assertThat(meanwhile.at("/plan/notices/0").asText()).contains("still being built");

      stores.mendNewDefinitions();
      track(OLD_VIEWS / 2, 2 * OLD_VIEWS);
      server.admin().flush();
      api.awaitState(path, "ready");
      JsonNode built = api.post("query", QUERY).expect(200).json();
      assertThat(built.at("/plan/steps").findValuesAsText("index")).contains("source");
      assertThat(ApiReply.lines(built))
          .isEqualTo(
              ApiReply.lines(api.post("query", QUERY.replace("}", ",'source':'raw'}")).json()))
          .first()
          .asString()
          .startsWith("DE 1874 750");

      api.delete(path).expect(204);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  stores.number(
                          "SELECT count(*) FROM hit_blocks WHERE project_id = %s AND definition = %s",
                          api.project().id(), index.text("definition"))
                      == 0);
    }
  }

  @Test
  void aQueryWhoseDefinitionIsDroppedUnderItStillCountsEverything() {
    track(0, OLD_VIEWS);
    server.admin().flush();
    ApiReply index =
        api.post("indexes", "{'dimension':'source','group_by':['country']}").expect(201);
    String path = "indexes/" + index.text("id");
    api.awaitState(path, "ready");
    try (var stores = new DirectStoreAccess(server)) {
      Promise<Void> dropped = Promise.promise();
      String emptyAndHold =
          "LOCK hit_blocks; DELETE FROM hit_blocks WHERE project_id = %s AND definition = %s"
              .formatted(api.project().id(), index.text("definition"));
      stores.database.transaction(
          held -> held.query(emptyAndHold).execute().compose(emptied -> dropped.future()));
      await().until(() -> locksOnBlocks(stores, "AccessExclusiveLock", true) > 0);

      var reply = CompletableFuture.supplyAsync(() -> api.post("query", QUERY));
      await().until(() -> locksOnBlocks(stores, "AccessShareLock", false) > 0);
      api.delete(path).expect(204);
      dropped.complete();

      assertThat(ApiReply.lines(reply.join().expect(200).json()))
          .containsExactly("DE 750 375 0", "US 750 375 0");
    }
  }

  private static long locksOnBlocks(DirectStoreAccess stores, String mode, boolean granted) {
    return stores.number(
        "SELECT count(*) FROM pg_locks WHERE relation = 'hit_blocks'::regclass AND mode = '%s' AND granted = %s",
        mode, granted);
  }

  /** Two views to a visitor. */
  private void track(int from, int to) {
    server
        .admin()
        .as(api.project().serverKey())
        .post(
            "track",
            IntStream.range(from, to)
                .mapToObj(
                    i ->
                        Map.of(
                            "name",
                            "pageview",
                            "visitor",
                            "v" + i / 2,
                            "date",
                            start.plusSeconds(i).toString(),
                            "dimensions",
                            Map.of(
                                "source",
                                i / 2 % 2 == 0 ? "GitHub" : "Direct",
                                "country",
                                i / 4 % 2 == 0 ? "DE" : "US")))
                .toList())
        .expect(202);
  }
}
