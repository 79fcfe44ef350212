package dev.stackroll.acceptance.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.client.Addresses;
import dev.stackroll.client.StackrollClient;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.StackrollVerticle;
import dev.stackroll.server.settings.EmbeddedSettingsReader;
import dev.stackroll.server.settings.LaunchOptions;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.sqlclient.Tuple;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("stores")
class EmbeddingTest {
  private final String name = TestStores.shared().freshName();
  private final Vertx host = Vertx.vertx();
  private final StackrollClient client = StackrollClient.create(host);

  @AfterEach
  void stop() {
    host.close().await();
    TestStores.shared().drop(name);
  }

  @Test
  void itFlushesWhenUndeployedCanBeDeployedAgainAndFlushesWhenTheHostCloses() {
    Set<String> onHostBus = ConcurrentHashMap.newKeySet();
    host.eventBus()
        .addOutboundInterceptor(
            delivery -> {
              onHostBus.add(delivery.message().address());
              delivery.next();
            });
    var quiet = new StackrollVerticle();
    String id = deploy(quiet, config()).await();
    String project = client.ensureProject("Shop", ZoneId.of("UTC")).await().id();
    client.submit(project, BusApiTest.logs("a", "a"), null).await();

    assertThat(List.of(quiet.httpPort(), quiet.bridgePort())).containsOnly(OptionalInt.empty());
    assertThatThrownBy(() -> deploy(new StackrollVerticle(), config()).await())
        .hasMessageContaining("already deployed");
    assertThat(counted()).isZero();

    host.undeploy(id).await();

    assertThat(counted()).isEqualTo(2);
    assertThatThrownBy(() -> client.flush().await()).hasMessageContaining("No handlers");

    var open = new StackrollVerticle();
    deploy(
            open,
            config()
                .put("admin-token", "secret")
                .put("http", JsonObject.of("port", 0))
                .put("bridge.port", 0))
        .await();
    var http =
        new ApiClient(URI.create("http://127.0.0.1:" + open.httpPort().orElseThrow()), "secret");
    http.flush();
    assertThat(http.get("stack-rollups").column("total")).containsExactly("2");
    assertThat(open.bridgePort()).isPresent();

    // Not waited for: it is still on its way when the host closes.
    client.submit(project, BusApiTest.logs("a"), null);
    host.close().await();

    assertThat(counted()).isEqualTo(3);
    assertThat(onHostBus)
        .contains(Addresses.SUBMIT)
        .allMatch(
            address -> address.startsWith("stackroll.v1.") || address.startsWith("__vertx.reply."));
  }

  @Test
  void aStackThatIsCreatedBeforeTheBusIsServedIsStillAnnounced() throws InterruptedException {
    List<String> created = new CopyOnWriteArrayList<>();
    client.onStackCreated(stack -> created.add(stack.title()));
    var served = new CompletableFuture<Void>();
    LaunchOptions launch =
        EmbeddedSettingsReader.read(config().put("admin-token", "secret").put("http.port", 0));
    try (Stackroll server = Stackroll.start(launch, Clock.systemUTC(), served)) {
      var http = new ApiClient(URI.create("http://127.0.0.1:" + server.port()), "secret");
      TestProject project = http.createProject();
      for (String title : List.of("first", "second")) {
        http.submit(project, SampleEvents.named(title));
        http.flush();
      }

      String bus = host.deployVerticle(server.localBus()).await();
      served.complete(null);

      await().untilAsserted(() -> assertThat(created).containsExactly("first", "second"));
      host.undeploy(bus).await();
    }
  }

  @Test
  void itStopsIfTheHostClosesWhileItIsStarting(@TempDir Path folder) {
    Path held = folder.resolve("stackroll.pid");
    Future<String> deployed =
        deploy(new StackrollVerticle(), config().put("data-dir", folder.toString()));
    await().pollInterval(Duration.ofMillis(5)).until(() -> Files.exists(held));

    host.close().await();

    await().atMost(Duration.ofMinutes(2)).until(() -> deployed.isComplete() && !Files.exists(held));
  }

  @Test
  void aWrongConfigFailsTheDeploymentWithItsCause() {
    Map.of(
            config().put("http", JsonObject.of("prot", 80)),
                "the key 'http.prot' is unknown. The keys here are: host, port",
            config().put("http", 80), "http takes an object",
            config().put("admin-token", JsonArray.of("a")), "admin-token takes a single value",
            config().put("postgres.schema", name), "postgres.schema is given twice",
            config().put("query.instances", 0), "query.instances",
            config().putNull("postgres"), "postgres.url is missing",
            config().put("bridge.port", 0), "Give admin-token")
        .forEach(
            (config, cause) ->
                assertThatThrownBy(() -> deploy(new StackrollVerticle(), config).await())
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void onlyANamedFolderAllowsPrivateStores() {
    assertThat(EmbeddedSettingsReader.read(config()).withDataFolder()).isFalse();
    LaunchOptions launch = EmbeddedSettingsReader.read(JsonObject.of("data-dir", "/var/lib/shop"));
    assertThat(launch.withDataFolder()).isTrue();
    assertThat(launch.withHttp()).isFalse();
  }

  private Future<String> deploy(StackrollVerticle verticle, JsonObject config) {
    return host.deployVerticle(verticle, new DeploymentOptions().setConfig(config));
  }

  /** No flush comes by the timer. */
  private JsonObject config() {
    TestStores stores = TestStores.shared();
    return new JsonObject()
        .put("postgres", JsonObject.of("url", stores.postgresUrl().toString(), "schema", name))
        .put(
            "elasticsearch",
            JsonObject.of(
                "url",
                stores.elasticsearchUrl().toString(),
                "api-key",
                stores.elasticsearchApiKey().orElse(null),
                "index-prefix",
                name))
        .put("ingestion", JsonObject.of("flush-interval", "60m"));
  }

  /** Through a Vert.x of its own, since the host's may be closed. */
  private long counted() {
    Vertx vertx = Vertx.vertx();
    try {
      return new Database(
              vertx, PostgresSettings.of(TestStores.shared().postgresUrl(), name), "test", 1)
          .query("SELECT coalesce(sum(total), 0) FROM stacks", Tuple.tuple(), row -> row.getLong(0))
          .await()
          .get(0);
    } finally {
      vertx.close().await();
    }
  }
}
