package dev.stackroll.acceptance.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class ProjectsAndTokensTest {
  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();

  @Test
  void aNewProjectHasADigitIdTwoKeysAndADsn() {
    ApiReply created =
        admin.post("projects", Map.of("name", " Shop ", "time_zone", "Asia/Tokyo")).expect(201);

    assertThat(created.json().get("id").textValue()).matches("\\d+");
    assertThat(created.text("name")).isEqualTo("Shop");
    assertThat(created.text("time_zone")).isEqualTo("Asia/Tokyo");
    assertThat(List.of(created.text("key"), created.text("server_key")))
        .doesNotHaveDuplicates()
        .allMatch(key -> key.matches("[0-9a-f]{32}"));
    assertThat(created.text("dsn"))
        .isEqualTo(
            "http://%s@%s/%s"
                .formatted(created.text("key"), admin.base().getAuthority(), created.text("id")));
    assertThat(admin.get(created.header("Location").orElseThrow()).json())
        .isEqualTo(created.json());
    assertThat(admin.get("projects").rows()).contains(created.json());
  }

  @Test
  void aNameWithNulOrALoneSurrogateIsMended() {
    ApiReply created = admin.post("projects", "{\"name\":\"a\\u0000b\\ud800'; --\"}").expect(201);

    assertThat(created.text("name")).isEqualTo("a\uFFFDb\uFFFD'; --");
    assertThat(created.text("time_zone")).isEqualTo("UTC");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          projects | name      | {}
          projects | name      | {"name":" "}
          projects | name      | {"name":7}
          projects | time_zone | {"name":"a","time_zone":"Mars/Olympus"}
          projects | time_zone | {"name":"a","time_zone":"\\u0000"}
          projects | timezone  | {"name":"a","timezone":"UTC"}
          tokens   | name      | {"role":"admin"}
          tokens   | role      | {"name":"a"}
          tokens   | role      | {"name":"a","role":"owner"}
          tokens   | projects  | {"name":"a","role":"read"}
          tokens   | projects  | {"name":"a","role":"read","projects":"1"}
          tokens   | projects  | {"name":"a","role":"read","projects":[{}]}
          tokens   | projects  | {"name":"a","role":"read","projects":["999999999"]}
          tokens   | projects  | {"name":"a","role":"read","projects":[99999999999999999999]}
          tokens   | projects  | {"name":"a","role":"admin","projects":["1"]}
          """)
  void aValueThatIsNotAllowedIsRefusedByItsField(String path, String field, String body) {
    ApiReply refused = admin.post(path, body);

    String message = refused.problem(422, "unprocessable");
    assertThat(refused.json().get("errors"))
        .isEqualTo(Json.object().set(field, Json.array().add(message)));
  }

  @Test
  void aBodyThatIsNoSmallJsonObjectIsRefused() {
    for (String body : List.of("name=Shop", "{\"name\":", "[]", " ", "{} {}", "[".repeat(50_000))) {
      admin.post("projects", body).problem(400, "invalid_body");
    }
    admin.post("projects", Map.of("name", "a".repeat(201))).problem(422, "unprocessable");
    admin.post("projects", Map.of("name", "a".repeat(70_000))).problem(413, "too_large");
  }

  @Test
  void aTokensSecretIsShownOnceAndOnlyItsHashIsStored() {
    TestProject project = admin.createProject();
    ApiReply issued =
        admin.post(
            "tokens", Map.of("name", "CI", "role", "read", "projects", List.of(project.id())));
    String secret = issued.expect(201).text("token");

    ObjectNode withoutSecret = ((ObjectNode) issued.json()).without("token");
    assertThat(withoutSecret.get("projects")).isEqualTo(Json.array().add(project.id()));
    assertThat(admin.get("tokens").rows()).contains(withoutSecret);
    assertThat(storedRow(issued.text("id")))
        .doesNotContain(secret)
        .contains(Hashing.sha256().hashString(secret, UTF_8).toString());
  }

  private String storedRow(String id) {
    var settings = PostgresSettings.of(TestStores.shared().postgresUrl(), server.name());
    var database = new Database(server.stackroll().vertx(), settings, "test", 1);
    return database
        .query(
            "SELECT tokens::text FROM tokens WHERE id = $1",
            Tuple.of(Long.valueOf(id)),
            row -> row.getString(0))
        .eventually(database::close)
        .await()
        .get(0);
  }

  @Test
  void aTokenEndsWithTheLastOfItsProjects() {
    List<String> projects = List.of(admin.createProject().id(), admin.createProject().id());
    ApiReply issued =
        admin.post("tokens", Map.of("name", "CI", "role", "manage", "projects", projects));
    ApiClient bearer = admin.as(issued.expect(201).text("token"));

    admin.delete("projects/" + projects.get(0)).expect(202);
    assertThat(bearer.get("projects").column("id")).containsExactly(projects.get(1));
    assertThat(admin.get("tokens").column("id")).contains(issued.text("id"));

    admin.delete("projects/" + projects.get(1)).expect(202);
    bearer.get("projects").problem(401, "unauthenticated");
    assertThat(admin.get("tokens").column("id")).doesNotContain(issued.text("id"));
  }

  @Test
  void aRevokedTokenStopsWorkingAtOnce() {
    ApiReply issued = admin.post("tokens", Map.of("name", "Leaked", "role", "admin")).expect(201);
    ApiClient bearer = admin.as(issued.text("token"));
    bearer.get("projects").expect(200);

    admin.delete("tokens/" + issued.text("id")).expect(204);

    ApiReply refused = bearer.get("projects");
    refused.problem(401, "unauthenticated");
    assertThat(refused.header("WWW-Authenticate")).contains("Bearer");
    assertThat(admin.get("tokens").column("id")).doesNotContain(issued.text("id"));
    admin.delete("tokens/" + issued.text("id")).problem(404, "not_found");
  }
}
