package dev.stackroll.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A start takes many seconds, so the tests share one node. */
@Tag("stores")
class LocalElasticsearchTest {
  private static final Path DISTRIBUTION = Path.of("target/elasticsearch");
  @TempDir static Path parent;
  private static LocalService node;

  @BeforeAll
  static void startNode() {
    node = LocalElasticsearch.start(folder(), DISTRIBUTION, 512);
  }

  @AfterAll
  static void closingStopsTheNodeCleanlyAndLeavesNoProcess() throws IOException {
    node.close();

    assertThat(new MarkedProcesses(ServiceFolder.open(folder()).mark()).list()).isEmpty();
    assertThat(folder().resolve("service.log")).content().contains("Node] closed");
  }

  @Test
  void aWrongPasswordIsRefused() throws Exception {
    assertThat(post("stackroll:guess", "/_query", "{\"query\":\"ROW a = 1\"}").statusCode())
        .isEqualTo(401);
  }

  @Test
  void aNodeThatOutlivedItsOwnerIsTakenOver() {
    LocalService heir = start();

    assertThat(heir.process()).isEqualTo(node.process());
    assertThat(heir.url()).isEqualTo(node.url());
  }

  @Test
  void aKilledNodeComesBackAtTheSameUrlWithItsDocuments() throws Exception {
    LocalService killed = node;
    String login = killed.url().getUserInfo();
    assertThat(post(login, "/words/_doc", "{\"word\":\"kept\"}").statusCode()).isEqualTo(201);
    Faults.kill(killed.process());

    node = start();

    assertThat(node.url()).isEqualTo(killed.url());
    assertThat(node.process()).isNotEqualTo(killed.process());
    assertThat(post(login, "/_query", "{\"query\":\"FROM words | KEEP word\"}").body())
        .contains("[[\"kept\"]]");
  }

  @Test
  void aMissingDistributionSaysHowToBuildIt() {
    assertThatThrownBy(() -> LocalElasticsearch.start(parent.resolve("other"), parent, 512))
        .isInstanceOf(LocalServiceException.class)
        .hasMessageContaining("mvn");
  }

  private static Path folder() {
    return parent.resolve("my data");
  }

  /** The first start has the usual options, and later ones have the quicker. */
  private static LocalService start() {
    return LocalElasticsearch.start(folder(), DISTRIBUTION, 512, LocalElasticsearch.SHORT_LIVED);
  }

  private static HttpResponse<String> post(String login, String path, String json)
      throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(node.url().resolve(path))
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(json));
    return HttpClient.newHttpClient().send(request.build(), BodyHandlers.ofString());
  }
}
