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
    track("pageview", 0, OLD_VIEWS);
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
      track("pageview", OLD_VIEWS / 2, 2 * OLD_VIEWS);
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
    track("pageview", 0, OLD_VIEWS);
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

  @Test
  void aDefinitionOfOtherEventsJoinsAPassThatIsUnderWay() {
    // One step takes at least 40,000 events, and at most a page more.
    for (int from = 0; from < 48_000; from += 4_000) {
      track("pageview", from, from + 4_000);
      track("signup", from + 3_920, from + 4_000);
    }
    server.admin().flush();
    try (var stores = new DirectStoreAccess(server)) {
      stores.sql(
          "ALTER TABLE backfills ADD CONSTRAINT halted CHECK (project_id <> %s OR events_done < 45000)",
          api.project().id());
      String ofViews = define("pageview");
      assertThat(api.awaitState(ofViews, "failed").at("/backfill/events_done").asInt())
          .isPositive();
      String ofSignUps = define("signup");
      stores.sql("ALTER TABLE backfills DROP CONSTRAINT halted");
      api.awaitState(ofViews, "ready");
      api.awaitState(ofSignUps, "ready");
    }

    String fromRows =
        "{'time':'3d','filter':'source:GitHub','group_by':['country'],'metrics':['events','events:signup'],"
            + "'order_by':['country'],'source':'rollups'}";
    assertThat(ApiReply.lines(api.post("query", fromRows).expect(200).json()))
        .containsExactly("DE 12000 240", "US 12000 240");
  }

  private String define(String event) {
    String shape = "{'dimensions':['source','country'],'events':['%s']}".formatted(event);
    return "definitions/" + api.post("definitions", shape).expect(201).text("id");
  }

  private static long locksOnBlocks(DirectStoreAccess stores, String mode, boolean granted) {
    return stores.number(
        "SELECT count(*) FROM pg_locks WHERE relation = 'hit_blocks'::regclass AND mode = '%s' AND granted = %s",
        mode, granted);
  }

  /** Two events to a visitor. */
  private void track(String event, int from, int to) {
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
                            event,
                            "visitor",
                            "v" + i / 2,
                            "date",
                            start.plusMillis(250L * i).toString(),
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
