package dev.stackroll.acceptance.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Problem;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.testkit.TestStores;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("stores")
class StartUpTest {
  private final String name = TestStores.shared().freshName();

  @TempDir Path dataDir;

  @AfterEach
  void dropWhatWasCreated() {
    TestStores.shared().drop(name);
  }

  @Test
  void aBusyPortIsReportedBeforeAPrivateStoreIsStarted() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          Map.of("STACKROLL_HTTP_PORT", "" + taken.getLocalPort(), "STACKROLL_POSTGRES_URL", ""),
          "STACKROLL_HTTP_PORT");
    }
  }

  @Test
  void aDatabaseThatCannotBeUsedIsNamed() {
    String url = TestStores.shared().postgresUrl().resolve("/no_such_database").toString();

    assertRefused(Map.of("STACKROLL_POSTGRES_URL", url), "STACKROLL_POSTGRES_URL");
  }

  @Test
  void aUrlThatIsNotElasticsearchIsNamed() {
    String anotherKindOfServer = TestServer.shared().admin().base().toString();

    assertRefused(Map.of("STACKROLL_ELASTICSEARCH_URL", anotherKindOfServer), "Elasticsearch");
  }

  private void assertRefused(Map<String, String> variables, String mend) {
    Map<String, String> environment = TestServer.environment(name, dataDir);
    environment.putAll(variables);

    assertThatThrownBy(() -> Stackroll.start(Settings.of(environment), Clock.systemUTC()))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(mend);
    assertThat(dataDir.toFile().list()).containsExactly("stackroll.lock");
  }

  @Test
  void neitherASecondServerNorANodeStartsOnALoneServersSchema() {
    TestServer first = TestServer.shared();
    String refusal = "Another Stackroll server is using the schema '" + first.name();

    assertRefused(Map.of("STACKROLL_POSTGRES_SCHEMA", first.name()), refusal);
    assertRefused(
        Map.of(
            "STACKROLL_POSTGRES_SCHEMA",
            first.name(),
            "STACKROLL_CLUSTER_MEMBERS",
            "127.0.0.1:" + first.stackroll().port()),
        refusal);

    first.admin().submit(first.admin().createProject(), SampleEvents.named("bug"));
  }

  @Test
  void aDataFolderServesOneServerAtATime() {
    Path inUse = TestServer.shared().dataDir();
    Settings second = Settings.of(TestServer.environment(name, inUse));

    assertThatThrownBy(() -> Stackroll.start(second, Clock.systemUTC()))
        .hasMessageContaining("Another Stackroll is using " + inUse);
    assertThat(inUse.resolve("stackroll.pid")).hasContent("" + ProcessHandle.current().pid());
  }

  @Test
  void aRestartKeepsTheGeneratedTokenAndWhatWasAccepted() throws IOException {
    Map<String, String> variables =
        Map.of("STACKROLL_ADMIN_TOKEN", "", "STACKROLL_INGESTION_FLUSH_INTERVAL", "60m");
    try (TestServer server = TestServer.start(variables)) {
      Path file = server.dataDir().resolve("admin-token");
      String token = Files.readString(file).strip();
      ApiClient admin = server.admin().as(token);
      admin.submit(admin.createProject(), SampleEvents.named("bug"));

      server.restart(variables);

      server.admin().flush();
      assertThat(server.admin().as(token).get("stack-rollups").column("total"))
          .containsExactly("1");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void aReadyServerTellsItsVersionAndMetricsWithNoProjectData() {
    ApiClient admin = TestServer.shared().admin();
    admin.submit(admin.createProject("Confidential", "UTC"), SampleEvents.named("Confidential"));
    ApiClient stranger = admin.as(null);

    assertThat(stranger.get("/health/ready").text("status")).isEqualTo("up");
    assertThat(stranger.get("about").text("version")).matches("\\d+\\.\\d+\\.\\d+.*");
    assertThat(stranger.get("/metrics").body())
        .contains("stackroll_events_accepted_total")
        .doesNotContain("Confidential", "project=");
  }
}
