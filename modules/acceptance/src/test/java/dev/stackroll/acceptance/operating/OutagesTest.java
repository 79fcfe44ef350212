package dev.stackroll.acceptance.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.StoreProxy;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@Tag("stores")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OutagesTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Vertx vertx = Vertx.vertx();
  private final StoreProxy postgres = new StoreProxy(vertx, TestStores.shared().postgresUrl());
  private final StoreProxy elasticsearch =
      new StoreProxy(vertx, TestStores.shared().elasticsearchUrl());
  private final TestServer server =
      TestServer.start(
          Map.of(
              "STACKROLL_POSTGRES_URL", postgres.url(),
              "STACKROLL_ELASTICSEARCH_URL", elasticsearch.url()));
  private final ApiClient admin = server.admin();

  @AfterEach
  void endOutages() {
    postgres.resume();
    elasticsearch.resume();
    awaitOutages();
    await().atMost(PATIENCE).until(() -> admin.post("flush").status() == 204);
  }

  @AfterAll
  void close() {
    server.close();
    vertx.close().await();
  }

  @Test
  void withElasticsearchPausedReadsNameItAndPostsAreKept() {
    ApiClient.TestProject project = admin.createProject();
    elasticsearch.pause();

    // This read is under way before the outage is known.
    String refusal = admin.get(project.path("stack-rollups")).problem(503, "storage_failure");

    assertThat(refusal).startsWith("Elasticsearch does not answer. Events are safe");
    assertThat(
            List.of(
                admin.get(project.path("events")),
                admin.get(project.path("analytics/pages"), "source", "raw"),
                admin.post("flush"),
                admin.get("/health/ready")))
        .allSatisfy(reply -> assertThat(reply.problem(503, "storage_failure")).isEqualTo(refusal));
    assertThat(admin.get("admin/pipeline").json().at("/outages/0/message").asText())
        .isEqualTo(refusal);
    admin.get(project.path("analytics/pages"), "source", "rollups").expect(200);
    admin.submit(project, SampleEvents.named("Meanwhile")).expect(202);

    endOutages();
    assertThat(admin.get(project.path("stack-rollups")).column("total")).containsExactly("1");
  }

  @Test
  void withElasticsearchPausedAComparisonIsCutOnAWholeRow() {
    ApiClient.TestProject project = admin.createProject();
    Instant now = server.clock().instant();
    for (int daysAgo : List.of(1, 2, 40)) {
      String date = now.minus(Duration.ofDays(daysAgo)).toString();
      admin.post(project.path("track"), Map.of("name", "pageview", "date", date)).expect(202);
    }
    admin.flush();
    elasticsearch.pause();

    // The first is under way before the outage is known.
    for (String route : List.of("timeseries", "summary", "pages", "goals")) {
      JsonNode reply =
          admin
              .get(project.path("analytics/" + route), "compare", "previous-period")
              .expect(200)
              .json();
      assertThat(reply.at("/previous/range/to").asText()).endsWith(":00:00Z");
      assertThat(reply.at("/plan/notices/0").asText()).startsWith("The compared range ends at");
      if (!route.equals("goals")) {
        assertThat(reply.at("/previous/change/pageviews")).as(route).hasToString("1");
      }
    }
    admin
        .get(project.path("analytics/pages"), "compare", "previous-period", "source", "raw")
        .problem(503, "storage_failure");
  }

  @Test
  void withPostgresPausedEveryRequestNamesIt() {
    ApiClient.TestProject project = admin.createProject();
    admin.submit(project, SampleEvents.named("Acknowledged")).expect(202);
    postgres.pause();

    String refusal = admin.get(project.path("stack-rollups")).problem(503, "storage_failure");

    assertThat(refusal).startsWith("PostgreSQL");
    awaitOutages("PostgreSQL");
    assertThat(
            List.of(
                admin.get("admin/pipeline"),
                admin.post("auth/sign-in", Map.of("email", "a@example.com", "password", "secret"))))
        .allSatisfy(
            reply ->
                assertThat(reply.problem(503, "storage_failure"))
                    .startsWith("PostgreSQL does not answer. Events that were acknowledged"));

    endOutages();
    assertThat(admin.get(project.path("stack-rollups")).column("total")).containsExactly("1");
  }

  @Test
  void stoppedStoresAreNamedToAnybodyAndToARefusedPost() {
    String events = admin.createProject().path("events");
    elasticsearch.stop();
    awaitOutages("Elasticsearch");
    postgres.stop();
    awaitOutages("PostgreSQL", "Elasticsearch");

    assertThat(admin.post(events, SampleEvents.named("Refused")).problem(503, "storage_failure"))
        .startsWith("PostgreSQL does not answer");
  }

  @Test
  void aFalseAlarmCostsNoEvent() {
    ApiClient.TestProject project = admin.createProject();
    postgres.delay("stackroll-ping");
    awaitOutages("PostgreSQL");

    admin.submit(project, SampleEvents.named("Kept")).expect(202);
  }

  @Test
  void slowQueriesThatHoldEveryConnectionAreNoOutage() {
    String events = admin.createProject().path("events");
    elasticsearch.delay("/_query");
    List<CompletableFuture<ApiReply>> reads =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> admin.get(events, "limit", "1"), read -> new Thread(read).start()))
            .limit(20)
            .toList();
    await().atMost(PATIENCE).until(() -> elasticsearch.heldRequests() > 0);

    await()
        .atMost(PATIENCE)
        .during(StoreWatch.MAX_SILENCE.plusSeconds(2))
        .until(() -> reads.stream().noneMatch(CompletableFuture::isDone));

    elasticsearch.resume();
    reads.forEach(read -> read.join().expect(200));
  }

  private void awaitOutages(String... stores) {
    await()
        .atMost(PATIENCE)
        .until(
            () -> admin.as(null).get("/health/outages").column("store"), List.of(stores)::equals);
  }
}
