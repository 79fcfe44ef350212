package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class RolesTest {
  private final ApiClient admin = TestServer.shared().admin();
  private final TestProject shop = admin.createProject();
  private final String stack = LogStacks.newStack(admin, shop);
  private final String event = admin.get(shop.path("events")).column("id").get(0);

  private final SignedInBrowser outsider =
      SignedInBrowser.invitedBy(admin).as("admin", admin.createProject(), admin);
  private final SignedInBrowser viewer = SignedInBrowser.invitedBy(admin).as("viewer", shop, admin);
  private final SignedInBrowser member = SignedInBrowser.invitedBy(admin).as("member", shop, admin);
  private final SignedInBrowser projectAdmin =
      SignedInBrowser.invitedBy(admin).as("admin", shop, admin);
  private final SignedInBrowser serverAdmin = SignedInBrowser.invitedBy(admin);
  private final ApiClient readToken = admin.withNewToken("read", shop);
  private final ApiClient manageToken = admin.withNewToken("manage", shop);

  /**
   * A change is sent with an empty form, so a 422 shows that the caller was let in, as does a
   * socket's 400.
   */
  private static final String TABLE =
      """
      route                                   | nobody outsider viewer member admin server | key read manage admin
      GET projects/{p}                        | 401 404 200 200 200 200 | 403 200 200 200
      GET projects/{p}/stack-rollups          | 401 404 200 200 200 200 | 403 200 200 200
      GET projects/{p}/goals                  | 401 404 200 200 200 200 | 403 200 200 200
      GET projects/{p}/views                  | 401 404 200 200 200 200 | 403 200 200 200
      GET projects/{p}/live                   | 401 404 400 400 400 400 | 403 400 400 400
      GET stacks/{s}                          | 401 404 200 200 200 200 | 403 200 200 200
      GET stacks/{s}/events                   | 401 404 200 200 200 200 | 403 200 200 200
      GET events/{e}                          | 401 404 200 200 200 200 | 403 200 200 200
      POST stacks/{s}/mark-critical           | 401 404 403 200 200 200 | 403 403 200 200
      POST projects/{p}/goals                 | 401 404 403 422 422 422 | 403 403 422 422
      GET projects/{p}/settings/submission    | 401 404 403 403 200 200 | 403 403 200 200
      POST projects/{p}/erase                 | 401 404 403 403 422 422 | 403 403 422 422
      PATCH projects/{p}                      | 401 404 403 403 422 422 | 403 403 422 422
      POST projects/{p}/rotate-key            | 401 404 403 403 422 422 | 403 403 422 422
      GET projects/{p}/members                | 401 404 403 403 200 200 | 403 403 403 200
      POST projects/{p}/members               | 401 404 403 403 422 422 | 403 403 403 422
      PUT projects/{p}/members                | 401 404 403 403 422 422 | 403 403 403 422
      POST projects                           | 401 403 403 403 403 422 | 403 403 403 422
      GET tokens                              | 401 403 403 403 403 200 | 403 403 403 200
      GET accounts                            | 401 403 403 403 403 200 | 403 403 403 200
      GET admin/dead-letters                  | 401 403 403 403 403 200 | 403 403 403 200
      POST auth/password                      | 401 422 422 422 422 422 | 403 403 403 403
      GET auth/me                             | 200 200 200 200 200 200 | 200 200 200 200
      GET projects/{p}/config                 | 401 401 401 401 401 401 | 200 403 200 200
      POST projects/{p}/track                 | 401 401 401 401 401 401 | 403 403 202 202
      """;

  RolesTest() {
    admin.patch("accounts/" + serverAdmin.id(), Map.of("server_admin", true)).expect(200);
  }

  Stream<String> table() {
    return TABLE.lines().skip(1);
  }

  @ParameterizedTest
  @MethodSource("table")
  void eachCallerGetsWhatItsRoleAllows(String row) {
    List<String> cells = Splitter.onPattern("[ |]+").splitToList(row);
    String method = cells.get(0);
    String path =
        cells.get(1).replace("{p}", shop.id()).replace("{s}", stack).replace("{e}", event);
    Function<ApiClient, ApiReply> call =
        client -> client.send(SignedInBrowser.request(client, method, path, Map.of()));

    List<ApiReply> answers = new ArrayList<>(List.of(call.apply(admin.as(null))));
    Stream.of(outsider, viewer, member, projectAdmin, serverAdmin)
        .forEach(person -> answers.add(person.send(method, path)));
    Stream.of(admin.as(shop.key()), readToken, manageToken, admin).map(call).forEach(answers::add);

    assertThat(answers.stream().map(answer -> Integer.toString(answer.status())))
        .containsExactlyElementsOf(cells.subList(2, cells.size()));
  }

  @Test
  void aProjectShowsEachCallerItsRoleAndOnlyTheKeysThatItMaySee() {
    String path = "projects/" + shop.id();

    assertThat(
            Stream.of(
                    viewer.get(path),
                    member.get(path),
                    projectAdmin.get(path),
                    serverAdmin.get(path),
                    readToken.get(path),
                    manageToken.get(path))
                .map(
                    shown ->
                        shown.text("role")
                            + Stream.of("key", "dsn", "server_key")
                                .filter(shown.json()::has)
                                .toList()))
        .containsExactly(
            "viewer[]",
            "member[key, dsn]",
            "admin[key, dsn, server_key]",
            "admin[key, dsn, server_key]",
            "viewer[]",
            "admin[key, dsn, server_key]");
  }

  @Test
  void onlyAnAdminDeletesAStackAndOnlyAServerAdminAProject() {
    String doomed = "stacks/" + LogStacks.newStack(admin, shop);

    assertThat(member.send("DELETE", doomed).problem(403, "forbidden"))
        .contains("is member", "role admin");
    outsider.send("DELETE", doomed).expect(404);
    projectAdmin.send("DELETE", doomed).expect(202);
    projectAdmin.send("DELETE", "projects/" + shop.id()).expect(403);
  }

  @Test
  void routesThatNameNoProjectApplyTheRoleOfEach() {
    TestProject own = admin.createProject();
    TestProject watched = admin.createProject();
    String ownStack = LogStacks.newStack(admin, own);
    String watchedStack = LogStacks.newStack(admin, watched);
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    assertThat(person.get("stack-rollups").rows()).isEmpty();
    person.as("member", own, admin).as("viewer", watched, admin);

    assertThat(person.get("projects").column("role")).containsExactly("member", "viewer");
    assertThat(person.get("stacks").column("id")).containsExactlyInAnyOrder(ownStack, watchedStack);
    assertThat(
            person
                .send("POST", "stacks/%s,%s/mark-fixed".formatted(ownStack, watchedStack))
                .problem(403, "forbidden"))
        .contains("is viewer", "role member");
    assertThat(person.get("stacks").column("status")).containsOnly("open");
    assertThat(
            person
                .send("POST", "stacks/%s,%s/mark-fixed".formatted(ownStack, stack))
                .expect(200)
                .json()
                .get("ids"))
        .isEqualTo(Json.array().add(ownStack));
    assertThat(admin.get("stacks/" + stack).text("status")).isEqualTo("open");

    admin.delete("projects/" + own.id()).expect(202);
    assertThat(person.get("stacks").column("id")).containsExactly(watchedStack);
  }

  @Test
  void aChangeOfRoleHoldsFromTheNextRequest() {
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    String members = shop.path("members");
    String triage = "stacks/" + stack + "/mark-critical";

    ApiReply added =
        projectAdmin.send(
            "PUT",
            members,
            Map.of("email", person.email().toUpperCase(Locale.ROOT), "role", "member"));
    assertThat(added.expect(200).text("account_id")).isEqualTo(person.id());
    person.send("POST", triage).expect(200);
    projectAdmin
        .send("PUT", members, Map.of("email", person.email(), "role", "viewer"))
        .expect(200);
    person.send("POST", triage).expect(403);
    projectAdmin.send("DELETE", members + "/" + person.id()).expect(204);
    person.send("POST", triage).expect(404);

    projectAdmin.send("DELETE", members + "/" + person.id()).expect(404);
    projectAdmin
        .send("PUT", members, Map.of("email", "nobody@example.com", "role", "viewer"))
        .expect(422);
    assertThat(projectAdmin.get(members).column("account_id"))
        .containsExactlyInAnyOrder(viewer.id(), member.id(), projectAdmin.id());
  }

  @Test
  void aReplacedKeyIsRefusedAtOnceAndTheOtherStays() {
    TestProject project = admin.createProject();
    admin.submit(project, LogStacks.from("cached"));

    ApiReply rotated = admin.post(project.path("rotate-key"), Map.of("key", "key")).expect(200);

    admin.as(project.key()).post("events", LogStacks.from("late")).expect(401);
    admin.as(rotated.text("key")).post("events", LogStacks.from("new")).expect(202);
    admin.as(project.serverKey()).post("events", LogStacks.from("kept")).expect(202);
    ApiReply again =
        admin.post(project.path("rotate-key"), Map.of("key", "server_key")).expect(200);
    admin.as(project.serverKey()).post("events", LogStacks.from("late")).expect(401);
    assertThat(again.text("key")).isEqualTo(rotated.text("key"));
  }

  @Test
  void aNewNameShowsAtOnce() {
    projectAdmin.send("PATCH", "projects/" + shop.id(), Map.of("name", "Outlet")).expect(200);

    assertThat(viewer.get("projects/" + shop.id()).text("name")).isEqualTo("Outlet");
  }
}
