package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No change overwrites a field that it does not name, or one that its sender has not seen. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class EditsTest {
  private final ApiClient admin = TestServer.shared().admin();

  /** One field of a stored thing, with two values that it can take beside the one that it has. */
  private record Field(
      String name, List<?> others, Supplier<JsonNode> owner, Function<Object, ApiReply> send) {
    JsonNode stored() {
      return owner.get().required(name);
    }

    ApiReply change(Object value, JsonNode expected) {
      return send.apply(Map.of(name, value, "expected", Map.of(name, expected)));
    }
  }

  Stream<Named<Field>> fields() {
    List<String> names = List.of("One", "Two");
    return Stream.of(
        Named.of("project", single("projects/" + admin.createProject().id(), "name", names)),
        Named.of(
            "zone",
            single(path("analytics/rules"), "time_zone", List.of("Asia/Tokyo", "Europe/Paris"))),
        Named.of(
            "origins",
            single(
                path("settings/submission"),
                "allowed_origins",
                List.of(List.of("https://a.example"), List.of("https://b.example")))),
        Named.of(
            "rate", single(path("settings/submission"), "key_events_per_minute", List.of(1, 2))),
        Named.of("webhook", listed(path("webhooks"), webhook(), names)),
        Named.of("view", listed(path("views"), view(), names)),
        Named.of("account", listed("accounts", Map.of("email", newEmail()), names)),
        Named.of("member", role()));
  }

  @ParameterizedTest
  @MethodSource("fields")
  void aFieldThatChangedSinceItWasReadIsNotOverwritten(Field field) {
    JsonNode read = field.stored();
    field.send().apply(Map.of(field.name(), field.others().get(0))).expect(200);

    assertThat(field.change(field.others().get(1), read).problem(409, "conflict"))
        .contains(field.name(), "nothing was saved");
    assertThat(field.stored()).isEqualTo(json(field.others().get(0)));

    field.change(field.others().get(1), field.stored()).expect(200);
    assertThat(field.stored()).isEqualTo(json(field.others().get(1)));
  }

  @ParameterizedTest
  @MethodSource("fields")
  void aChangeCanBeSentAgain(Field field) {
    JsonNode read = field.stored();

    field.change(field.others().get(0), read).expect(200);
    field.change(field.others().get(0), read).expect(200);
  }

  @ParameterizedTest
  @MethodSource("fields")
  void ofTwoChangesAtOnceOneIsRefused(Field field) {
    JsonNode read = field.stored();
    for (int round = 0; round < 5; round++) {
      List<Integer> statuses = atOnce(each -> field.change(field.others().get(each), read));

      assertThat(statuses).containsExactlyInAnyOrder(200, 409);
      assertThat(field.stored()).isEqualTo(json(field.others().get(statuses.indexOf(200))));
      field.send().apply(Map.of(field.name(), read)).expect(200);
    }
  }

  @Test
  void changesOfDifferentFieldsBothHold() {
    String limits = path("settings/submission");
    bothHold(
        single(limits, "key_events_per_minute", List.of(5)),
        single(limits, "server_key_events_per_minute", List.of(7)));

    Field webhook = listed(path("webhooks"), webhook(), List.of("Renamed"));
    bothHold(webhook, new Field("max_per_hour", List.of(5), webhook.owner(), webhook.send()));

    Field view = listed(path("views"), view(), List.of("Renamed"));
    bothHold(view, new Field("query", List.of("sort=-users"), view.owner(), view.send()));
  }

  @Test
  void eachRetentionIsComparedByItself() {
    TestProject project = admin.createProject();
    String rules = project.path("analytics/rules");
    admin.retain(project, "stacked_events", 365);

    patch(
            rules,
            "{'retention_days':{'day_rows':900},'expected':{'retention_days':{'day_rows':null}}}")
        .expect(200);
    ApiReply stale =
        patch(
            rules,
            "{'retention_days':{'hour_rows':500,'stacked_events':100},"
                + "'expected':{'retention_days':{'hour_rows':400,'stacked_events':90}}}");

    assertThat(stale.problem(409, "conflict")).contains("retention_days.stacked_events");
    assertThat(admin.get(rules).json().get("retention_days").toString())
        .contains("\"stacked_events\":365", "\"hour_rows\":400", "\"day_rows\":900");
  }

  @Test
  void aPersonIsNeitherAddedTwiceNorBroughtBackByAChangeOfRole() {
    String members = path("members");
    String email = newEmail();
    String id = admin.post("accounts", Map.of("email", email)).expect(201).text("id");
    Map<String, String> noRole = Collections.singletonMap("role", null);

    admin.post(members, Map.of("email", email, "role", "admin")).expect(201);
    admin.post(members, Map.of("email", email, "role", "viewer")).problem(409, "conflict");
    admin.put(members, Map.of("email", email, "role", "viewer", "expected", noRole)).expect(409);
    assertThat(admin.get(members).column("role")).containsExactly("admin");
    admin.delete(members + "/" + id).expect(204);
    admin
        .put(members, Map.of("email", email, "role", "viewer", "expected", Map.of("role", "admin")))
        .expect(409);

    assertThat(admin.get(members).rows()).isEmpty();
  }

  @Test
  void aClearedNameGivesWayToTheEmailAndOneThatIsLeftOutStays() {
    String email = newEmail();
    String account = created("accounts", Map.of("email", email, "name", "Ann Lee"));

    assertThat(patch(account, "{'server_admin':false}").text("name")).isEqualTo("Ann Lee");
    assertThat(patch(account, "{'name':' '}").text("name") + "@example.com").isEqualTo(email);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3",
        "{'zone':'UTC'}",
        "{'retention_days':90}",
        "{'retention_days':{'errors':90}}"
      })
  void anExpectationThatCannotBeCheckedIsRefused(String expected) {
    String rules = path("analytics/rules");

    patch(path("settings/submission"), "{'expected':%s}".formatted(expected)).expect(422);
    patch(rules, "{'session_timeout_minutes':5,'expected':%s}".formatted(expected))
        .problem(422, "unprocessable");

    assertThat(admin.get(rules).text("version")).isEqualTo("1");
  }

  @Test
  void aPatchIsHeldToTheRulesOfAPut() {
    TestProject project = admin.createProject();
    ApiClient reader = admin.withNewToken("read", project);
    String limits = project.path("settings/submission");
    String webhook = created(project.path("webhooks"), webhook());
    String view = created(project.path("views"), view());

    patch(limits, "{'key_events_per_minute':0}").expect(422);
    patch(webhook, "{'events':[]}").expect(422);
    // The server's own address is not one that a webhook may be sent to.
    patch(webhook, "{'enabled':true}").expect(422);
    patch(view, "{'shared':false}").expect(422);
    Stream.of(limits, webhook, view).forEach(each -> reader.patch(each, Map.of()).expect(403));
  }

  private void bothHold(Field... two) {
    ObjectNode whole = two[0].owner().get().deepCopy();
    List<JsonNode> read = Stream.of(two).map(Field::stored).toList();

    assertThat(atOnce(each -> two[each].change(two[each].others().get(0), read.get(each))))
        .containsOnly(200);

    Stream.of(two).forEach(field -> whole.set(field.name(), json(field.others().get(0))));
    assertThat(two[0].owner().get()).isEqualTo(whole);
  }

  private static List<Integer> atOnce(IntFunction<ApiReply> request) {
    List<CompletableFuture<ApiReply>> sent =
        IntStream.range(0, 2)
            .mapToObj(
                each ->
                    CompletableFuture.supplyAsync(
                        () -> request.apply(each), task -> new Thread(task).start()))
            .toList();
    return sent.stream().map(answer -> answer.join().status()).toList();
  }

  private Field single(String path, String name, List<?> others) {
    return new Field(
        name, others, () -> admin.get(path).expect(200).json(), body -> admin.patch(path, body));
  }

  private Field listed(String list, Map<String, ?> thing, List<String> names) {
    String path = created(list, thing);
    Supplier<JsonNode> owner =
        () ->
            admin.get(list).rows().stream()
                .filter(row -> path.endsWith("/" + row.required("id").asText()))
                .findAny()
                .orElseThrow();
    return new Field("name", names, owner, body -> admin.patch(path, body));
  }

  private Field role() {
    String members = path("members");
    String email = newEmail();
    admin.post("accounts", Map.of("email", email)).expect(201);
    admin.put(members, Map.of("email", email, "role", "viewer")).expect(200);
    return new Field(
        "role",
        List.of("member", "admin"),
        () -> admin.get(members).rows().get(0),
        body -> admin.put(members, ((ObjectNode) json(body)).put("email", email)));
  }

  private String created(String list, Map<String, ?> thing) {
    return list + "/" + admin.post(list, thing).expect(201).text("id");
  }

  private Map<String, ?> webhook() {
    return Map.of(
        "name", "On call", "url", admin.base().toString(), "format", "slack", "enabled", false);
  }

  private static Map<String, ?> view() {
    return Map.of("name", "Mine", "page", "stacks", "query", "");
  }

  private static String newEmail() {
    return UUID.randomUUID() + "@example.com";
  }

  /** In a new project. */
  private String path(String rest) {
    return admin.createProject().path(rest);
  }

  /** Single quotes stand for double ones. */
  private ApiReply patch(String path, String body) {
    return admin.patch(path, Json.read(body.replace('\'', '"')));
  }

  private static JsonNode json(Object value) {
    return Json.MAPPER.valueToTree(value);
  }
}
