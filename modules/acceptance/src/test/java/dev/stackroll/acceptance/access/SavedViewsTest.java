package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.catalog.views.SavedViews;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.stream.IntStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class SavedViewsTest {
  private static final List<String> FIRST = List.of("Most frequent", "Most users", "New", "Recent");

  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final SignedInBrowser viewer = SignedInBrowser.invitedBy(admin);
  private final SignedInBrowser member = SignedInBrowser.invitedBy(admin);
  private TestProject project;
  private String views;

  @BeforeEach
  void joinAProject() {
    project = admin.createProject();
    views = project.path("views");
    viewer.as("viewer", project, admin);
    member.as("member", project, admin);
  }

  @Test
  void aProjectStartsWithFourOrdinaryViewsThatTheRankingAnswers() {
    String stack = LogStacks.newStack(admin, project);
    ApiReply listed = viewer.get(views);
    assertThat(listed.column("name")).isEqualTo(FIRST);
    for (String query : listed.column("query")) {
      assertThat(
              viewer.get(project.path("stack-rollups?" + query.replace(">", "%3E"))).column("id"))
          .containsExactly(stack);
    }

    member.send("PUT", views + "/" + listed.column("id").get(0), named("Top")).expect(200);
    member.send("DELETE", views + "/" + listed.column("id").get(1)).expect(204);

    assertThat(viewer.get(views).column("name")).containsExactly("Top", "New", "Recent");
  }

  @Test
  void aPrivateViewIsItsOwnersAlone() {
    ApiReply saved = viewer.send("POST", views, named("Mine")).expect(201);
    String path = views + "/" + saved.text("id");

    assertThat(saved.json())
        .isEqualTo(named("Mine").put("id", saved.text("id")).put("shared", false));
    assertThat(viewer.get(views).column("name")).endsWith("Mine");
    assertThat(member.get(views).column("name")).isEqualTo(FIRST);
    assertThat(admin.get(views).column("name")).isEqualTo(FIRST);
    member.send("PUT", path, named("Taken")).expect(404);
    admin.delete(path).expect(404);
    assertThat(viewer.send("PUT", path, named("Still mine")).expect(200).text("shared"))
        .isEqualTo("false");
    viewer.send("DELETE", path).expect(204);
  }

  @Test
  void sharingOrChangingASharedViewTakesAMember() {
    String first = views + "/" + viewer.get(views).column("id").get(0);
    String own = views + "/" + viewer.send("POST", views, named("Mine")).text("id");
    ApiClient reader = admin.withNewToken("read", project);
    ApiClient manager = admin.withNewToken("manage", project);

    assertThat(
            viewer.send("POST", views, named("Ours").put("shared", true)).problem(403, "forbidden"))
        .contains("role member");
    viewer.send("PUT", own, named("Ours").put("shared", true)).expect(403);
    viewer.send("PUT", first, named("Taken").put("shared", false)).expect(403);
    viewer.send("DELETE", first).expect(403);
    reader.post(views, named("Ours")).expect(403);
    reader.delete(first).expect(403);
    manager.post(views, named("Mine").put("shared", false)).expect(422);
    manager.post(views, named("By token")).expect(201);
    member.send("POST", views, named("Ours").put("shared", true)).expect(201);

    assertThat(reader.get(views).column("name")).endsWith("Recent", "By token", "Ours");
  }

  @Test
  void aViewCannotBeReachedThroughAnotherProject() {
    String elsewhere = admin.get(admin.createProject().path("views")).column("id").get(0);

    member.send("PUT", views + "/" + elsewhere, named("Taken")).expect(404);
    member.send("DELETE", views + "/" + elsewhere).expect(404);
  }

  @Test
  void aRemovedAccountTakesItsPrivateViewsAndLeavesThoseItShared() {
    SignedInBrowser leaver = SignedInBrowser.invitedBy(admin).as("member", project, admin);
    leaver.send("POST", views, named("Mine")).expect(201);
    leaver.send("POST", views, named("Ours").put("shared", true)).expect(201);

    admin.delete("accounts/" + leaver.id()).expect(204);

    assertThat(admin.get(views).column("name")).endsWith("Recent", "Ours");
    assertThat(admin.get(project.path("members")).column("account_id")).doesNotContain(leaver.id());
  }

  @Test
  void viewsAreBoundedInNumberAndSize() {
    admin.post(views, named("Long").put("query", "x".repeat(16_385))).expect(422);
    admin.post(views, named("Marked").put("query", "?a=b")).expect(422);
    admin.post(views, named("Lost").put("page", "home")).expect(422);
    IntStream.range(FIRST.size(), 50)
        .forEach(i -> admin.post(views, named("View " + i).put("query", "")).expect(201));

    admin.post(views, named("One more")).problem(409, "conflict");
    String own = views + "/" + member.send("POST", views, named("Mine")).expect(201).text("id");
    member.send("PUT", own, named("Mine").put("shared", true)).expect(409);
    assertThat(admin.get(views).rows()).hasSize(50);
  }

  @Test
  void aProjectFromBeforeAccountsGainsItsViews() {
    String schema = TestStores.shared().freshName();
    PostgresSettings postgres = PostgresSettings.of(TestStores.shared().postgresUrl(), schema);
    Flyway.configure()
        .dataSource(
            "jdbc:postgresql://%s:%d/%s"
                .formatted(postgres.host(), postgres.port(), postgres.database()),
            postgres.user(),
            postgres.password())
        .schemas(schema)
        .table("schema_history")
        .locations("classpath:dev/stackroll/postgres/migrations")
        .target("8")
        .load()
        .migrate();
    var database = new Database(server.stackroll().vertx(), postgres, "test", 1);
    try {
      database
          .execute(
              "INSERT INTO projects (name, time_zone, key, server_key) VALUES ('Old', 'UTC', 'a',"
                  + " 'b')",
              Tuple.tuple())
          .await();

      Migrations.run(postgres);

      assertThat(
              new SavedViews(database)
                  .list(1, null).await().stream().map(stored -> stored.view().query()))
          .containsExactlyElementsOf(admin.get(views).column("query"));
      assertThat(new Projects(database).find(1).await().map(Project::name)).contains("Old");
    } finally {
      database.close().await();
      TestStores.shared().drop(schema);
    }
  }

  private static ObjectNode named(String name) {
    return Json.object().put("name", name).put("page", "events").put("query", "filter=level:error");
  }
}
