package dev.stackroll.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.model.Json;
import dev.stackroll.postgres.Database;
import dev.stackroll.server.Stackroll;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One node for each role, and one more that both listens and queries. */
@Tag("stores")
class ClusterTest {
  private static final String JOURNAL_LIMIT = "64KiB";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static TestCluster cluster;
  private static Stackroll httpNode;
  private static Stackroll workerNode;
  private static Stackroll writerNode;

  /** Everything that it is asked crosses to another node. */
  private static ApiClient front;

  /** It answers reads by itself. */
  private static ApiClient beside;

  @BeforeAll
  static void start(@TempDir Path folder) {
    cluster = new TestCluster(folder);
    httpNode =
        cluster.start(
            "http",
            "INGESTION_MAX_JOURNAL_SIZE",
            JOURNAL_LIMIT,
            "ELASTICSEARCH_SHARDS",
            "2",
            "ELASTICSEARCH_REPLICAS",
            "0");
    front = TestCluster.admin(httpNode);
    cluster.start("query");
    beside = TestCluster.admin(cluster.start("http,query", "QUERY_ANALYTICS_INSTANCES", "2"));
    writerNode = startWriter();
    workerNode = cluster.start("worker", "INGESTION_WORKERS", "3");
  }

  private static Stackroll startWriter() {
    return cluster.start("writer", "INGESTION_ROLLUP_WRITERS", "2");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void everyKindOfReadGivesTheSameAnswerAcrossNodes() {
    TestProject project = front.createProject("Shop", "Asia/Kolkata");
    front.post(project.path("track"), visits(20)).expect(202);
    front.submit(project, errors(30));
    beside.flush();

    ApiReply stacks = front.get(project.path("stacks"));
    assertThat(stacks.column("total_occurrences")).containsExactly("10", "10", "10");
    assertThat(stacks.column("last_release")).containsOnly("1.2.0");

    assertThat(
            ApiReply.lines(
                front
                    .post(
                        project.path("analytics/query"),
                        Map.of(
                            "metrics",
                            List.of("pageviews", "visitors"),
                            "group_by",
                            List.of("page"),
                            "source",
                            "rollups"))
                    .expect(200)
                    .json()))
        .containsExactlyInAnyOrder("/ 20 20", "/cart 20 20");
    String stack = "stacks/" + stacks.column("id").get(0);
    String event = "events/" + front.get(project.path("events")).column("id").get(0);
    for (String path :
        List.of(
            project.path("stacks"),
            project.path("stack-rollups?include=total"),
            project.path("events"),
            project.path("stack-rollups/stats?time=today"),
            "fields",
            event,
            stack + "/breakdown?by=release",
            project.path("stack-rollups/sparklines?time=today&ids=" + stacks.column("id").get(0)),
            project.path("analytics/pages?time=yesterday"))) {
      assertThat(front.get(path).expect(200).json()).as(path).isEqualTo(beside.get(path).json());
    }
    Map<String, Object> funnel =
        Map.of(
            "steps",
            List.of(
                Map.of("event", "pageview", "filter", "page:\"/\""),
                Map.of("event", "pageview", "filter", "page:\"/cart\"")));
    assertThat(
            front
                .post(project.path("analytics/funnel"), funnel)
                .expect(200)
                .json()
                .get("steps")
                .findValuesAsText("visitors"))
        .containsExactly("20", "20");
    assertThat(front.get(project.path("analytics/impact")).expect(200).json().get("rows"))
        .hasSize(3)
        .isEqualTo(beside.get(project.path("analytics/impact")).json().get("rows"));
  }

  @Test
  void aRefusalFromAnotherNodeKeepsItsCodeAndPosition() {
    ApiReply refused = front.get("stack-rollups", "filter", "type:error AND (");

    refused.problem(400, "invalid_filter");
    assertThat(refused.json().has("position")).isTrue();
    assertThat(refused.json())
        .isEqualTo(beside.get("stack-rollups", "filter", "type:error AND (").json());
  }

  @Test
  void whatOneNodeChangesHoldsForTheNextPostToAnother() {
    TestProject project = front.createProject();
    beside.submit(project, errors(1));

    String key =
        front.post(project.path("rotate-key"), Map.of("key", "key")).expect(200).text("key");
    beside.as(project.key()).post("events", errors(1)).expect(401);
    beside.as(key).post("events", errors(1), "Origin", "https://other.example").expect(202);

    front
        .put(
            project.path("settings/submission"),
            Map.of("allowed_origins", List.of("https://shop.example")))
        .expect(200);
    beside.as(key).post("events", errors(1), "Origin", "https://other.example").expect(403);

    assertThat(beside.get(project.path("domains")).body()).doesNotContain("shop.example");
    assertThat(front.put(project.path("domains/shop.example"), Map.of()).status()).isLessThan(300);
    assertThat(beside.get(project.path("domains")).body()).contains("shop.example");

    assertThat(front.delete("projects/" + project.id()).status()).isLessThan(300);
    beside.as(key).post("events", errors(1)).expect(401);
  }

  @Test
  void aSourceMapSentToOneNodeIsUsedByAnother() {
    TestProject project = front.createProject();
    Map<String, Object> error =
        Map.of(
            "release",
            "1.0",
            "@simple_error",
            Map.of("stack_trace", "at t (https://cdn.example/app.js:1:5)"));
    beside.submit(project, error);

    ApiReply stored =
        front.put(
            project.path("source-maps?release=1.0&file=app.js"),
            Map.of("version", 3, "sources", List.of("cart.ts"), "mappings", "AAIA"));

    assertThat(stored.status()).isLessThan(300);
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              beside.submit(project, error);
              beside.flush();
              assertThat(beside.get(project.path("events")).body()).contains("cart.ts");
            });
  }

  @Test
  void aSocketHearsOfWhatOtherNodesCounted() {
    TestProject project = front.createProject();
    List<String> heard = new CopyOnWriteArrayList<>();
    WebSocketClient client = httpNode.vertx().createWebSocketClient();
    client
        .webSocket()
        .textMessageHandler(heard::add)
        .connect(
            new WebSocketConnectOptions()
                .setHost("127.0.0.1")
                .setPort(httpNode.port())
                .setURI("/api/v2/" + project.path("live"))
                .addHeader("Authorization", "Bearer " + front.credential()))
        .await();
    await().atMost(PATIENCE).until(() -> !heard.isEmpty());

    beside.submit(project, errors(1));
    beside.flush();

    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(String.join("", heard))
                    .contains("\"total_occurrences\":1", "\"analytics\":true"));
    client.close().await();
  }

  @ParameterizedTest(name = "frozen: {0}")
  @ValueSource(booleans = {false, true})
  void aReadGoesOnToAnotherQueryNodeIfOneIsDeadOrFrozen(boolean frozen) throws IOException {
    Database database = httpNode.database();
    var leases = new NodeLeases(database);
    String id = UUID.randomUUID().toString();
    // The first takes connections and never reads them. The second holds a port that refuses them.
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      int port = frozen ? silent.getLocalPort() : closed.getLocalPort();
      leases
          .join(
              new NodeLeases.Node(id, "127.0.0.1", port, true, 0, 0),
              leases.roster().await().seats().get(0).setup())
          .await();
      database
          .execute(
              "UPDATE nodes SET expires_at = now() + interval '2s' WHERE id = $1", Tuple.of(id))
          .await();

      // The query nodes take turns, so every third read meets it until it is evicted.
      do {
        front.get("fields").expect(200);
      } while (leases.roster().await().seatOf(id).isPresent());
    }
  }

  @Test
  void theDutiesAnswerEveryNode() {
    TestProject project = front.createProject();
    front.submit(project, errors(6));

    assertThat(front.post(project.path("erase"), Map.of("id", "user-2")).expect(200).body())
        .contains(":1");
    assertThat(beside.get(project.path("events")).rows()).hasSize(5);
    assertThat(front.post("admin/dead-letters/replay").expect(200).text("indexed")).isEqualTo("0");
    assertThat(front.post("admin/stack-index/rebuild").expect(200).text("index"))
        .endsWith("-stacks-v2");
    front.post("admin/sweep").expect(204);
    assertThat(TestCluster.admin(workerNode).get("/metrics").body())
        .contains("stackroll_sweeps_total 1.0", "stackroll_lookup_documents");
    assertThat(front.get("/metrics").body()).doesNotContain("stackroll_sweeps_total");
  }

  @Test
  void withNoWriterTheJournalFillsOnEveryNodeUntilOneJoins() {
    TestProject project = front.createProject();
    cluster.stop(writerNode);
    long accepted = 0;
    try {
      assertThat(front.get("/health/ready").problem(503, "storage_failure"))
          .contains("writer role");
      long before = front.get("admin/pipeline").json().get("events_accepted").asLong();
      while (front.get("admin/pipeline").json().get("backlog_bytes").asLong() < 65_536) {
        accepted += beside.submit(project, errors(100)).json().get("accepted").asInt();
      }

      front.as(project.key()).post("events", errors(1)).problem(429, "overloaded");
      assertThat(front.post("flush").problem(503, "storage_failure")).contains("writer role");
      assertThat(front.get("admin/pipeline").json().get("events_accepted").asLong())
          .isEqualTo(before + accepted);
    } finally {
      writerNode = startWriter();
      front.flush();
    }

    assertThat(
            front.get(project.path("stacks")).rows().stream()
                .mapToLong(row -> row.get("total_occurrences").asLong())
                .sum())
        .isEqualTo(accepted);
    assertThat(front.get("admin/pipeline").text("backlog_events")).isEqualTo("0");
    TestCluster.admin(writerNode).get("/health/ready").expect(200);
  }

  @Test
  void aServerThatDoesNotMatchTheClusterIsRefused() {
    assertThatThrownBy(() -> cluster.start("http", "ADMIN_TOKEN", "another"))
        .hasMessageContaining("another admin-token");
    assertThatThrownBy(
            () -> cluster.start("http", "ELASTICSEARCH_INDEX_PREFIX", cluster.name + "-other"))
        .hasMessageContaining("index-prefix");
    assertThatThrownBy(() -> cluster.start("", "CLUSTER_MEMBERS", ""))
        .hasMessageContaining("a cluster uses this schema");
  }

  @Test
  void aLaterReleaseDoesNotMigrateUnderRunningNodes() {
    Database database = httpNode.database();
    String renumber = "UPDATE schema_history SET version = $2 WHERE version = $1";
    String last =
        database
            .query(
                "SELECT max(version::int)::text FROM schema_history",
                Tuple.tuple(),
                row -> row.getString(0))
            .await()
            .get(0);
    // With its last migration unrecorded, the schema is that of an earlier release.
    database.execute(renumber, Tuple.of(last, "0.1")).await();
    try {
      assertThatThrownBy(() -> cluster.start("http")).hasMessageContaining("Stop them all first");
    } finally {
      database.execute(renumber, Tuple.of("0.1", last)).await();
    }
  }

  @Test
  void rawEventsHaveTheShardsAndReplicasThatWereSet() {
    JsonNode settings;
    try (var stores = new DirectStoreAccess(cluster.name)) {
      settings = stores.call(HttpMethod.GET, "/$-events-v1-old/_settings", null);
    }

    assertThat(settings.findValuesAsText("number_of_shards")).containsExactly("2");
    assertThat(settings.findValuesAsText("number_of_replicas")).containsExactly("0");
  }

  /** Of three stacks in turn, each by a user of its own. */
  private static List<JsonNode> errors(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                Json.read(
                    """
                    {"type":"error","message":"It failed","source":"%s","release":"1.2.0","tags":["é"],"value":1.5,
                     "data":{"@user":{"identity":"user-%d"},"ratio":0.1,"trace":"%s"}}
                    """
                        .formatted(
                            List.of("Cart", "Login", "Search").get(i % 3), i, UUID.randomUUID())))
        .toList();
  }

  private static List<Map<String, Object>> visits(int count) {
    return IntStream.range(0, count)
        .boxed()
        .flatMap(
            i ->
                Stream.of("/", "/cart")
                    .map(
                        page ->
                            Map.<String, Object>of(
                                "name",
                                "pageview",
                                "visitor",
                                "user-" + i,
                                "dimensions",
                                Map.of("page", page),
                                "values",
                                Map.of("load", 0.25))))
        .toList();
  }
}
