package dev.stackroll.acceptance.searching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import dev.stackroll.testkit.TestStores;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class DataKeysTest {
  private static final int KEYS = 2_000;

  private static final List<Object> CONFLICTING =
      List.of(7, "text", true, 0.5, "2026-01-02", Map.of("a", Map.of("b", 1)), List.of(1, "x"));

  private final TestServer server = TestServer.shared();
  private final ApiClient api = server.admin();
  private final TestProject project = api.createProject();

  @Test
  void thousandsOfKeysWithConflictingTypesChangeNoMappingAndLoseNoEvent() {
    api.submit(project, Map.of("message", "no data"));
    api.flush();
    Set<JsonNode> before = mappings();

    List<Map<String, Object>> data = IntStream.range(0, KEYS).mapToObj(DataKeysTest::data).toList();
    api.submit(project, data.stream().map(keys -> Map.of("source", "keys", "data", keys)).toList());
    api.flush();

    assertThat(mappings()).isNotEmpty().isEqualTo(before);
    Set<JsonNode> stored =
        api.pages(project.path("events"), "filter", "source:keys", "limit", "1000").stream()
            .flatMap(page -> page.rows().stream())
            .map(row -> row.withObjectProperty("data").<JsonNode>without("@submission_client"))
            .collect(Collectors.toSet());
    assertThat(stored)
        .isEqualTo(data.stream().map(Json::bytes).map(Json::read).collect(Collectors.toSet()));
    assertThat(count("data.key700:7")).isEqualTo(1);
    assertThat(count("data.key700:text")).isEqualTo(1);
    assertThat(count("data.shared:>1")).isEqualTo(Math.ceil(KEYS / (double) CONFLICTING.size()));
  }

  /** Each key comes with two types, and as the start of a dotted key; {@code shared} with all. */
  private static Map<String, Object> data(int index) {
    int types = CONFLICTING.size();
    return Map.of(
        "key" + index,
        CONFLICTING.get(index % types),
        "key" + (index + 1) % KEYS,
        CONFLICTING.get((index + 2) % types),
        "key" + index + ".part",
        CONFLICTING.get((index + 3) % types),
        "shared",
        CONFLICTING.get(index % types));
  }

  private double count(String filter) {
    return api.get(project.path("stack-rollups/stats"), "filter", filter)
        .json()
        .required("total_events")
        .asDouble();
  }

  /** The distinct mappings of the server's indices, since a new month may add an index. */
  private Set<JsonNode> mappings() {
    TestStores stores = TestStores.shared();
    URI url = stores.elasticsearchUrl();
    var request = HttpRequest.newBuilder(url.resolve("/" + server.name() + "-*/_mapping"));
    if (stores.elasticsearchApiKey().isPresent()) {
      request.header("Authorization", "ApiKey " + stores.elasticsearchApiKey().get());
    } else if (url.getUserInfo() != null) {
      String login = Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
      request.header("Authorization", "Basic " + login);
    }
    return api.send(request).expect(200).json().valueStream().collect(Collectors.toSet());
  }
}
