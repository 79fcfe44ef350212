package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(RemovalServer.Shared.class)
@Tag("stores")
class ProjectDeletionTest {
  private static final String TABLES_WITH_PROJECTS =
      "SELECT table_name::text FROM information_schema.columns WHERE table_schema = current_schema"
          + " AND column_name = 'project_id'";

  private final RemovalServer rig;
  private final DirectStoreAccess stores;
  private final RemovalProject site;
  private final RemovalProject neighbour;

  ProjectDeletionTest(RemovalServer rig) {
    this.rig = rig;
    stores = rig.stores();
    site = new RemovalProject(rig.server());
    neighbour = new RemovalProject(rig.server());
  }

  /** A table that no test fills is caught here, before it can keep a deleted project's rows. */
  @Test
  void everyTableOfProjectsCascadesOrIsEmptiedByName() {
    List<String> cascading =
        stores.sql(
            "SELECT conrelid::regclass::text FROM pg_constraint WHERE confrelid ="
                + " 'projects'::regclass AND confdeltype = 'c'");

    assertThat(stores.sql(TABLES_WITH_PROJECTS))
        .filteredOn(table -> !cascading.contains(table))
        .containsExactlyInAnyOrder(
            "stacks",
            "stack_signatures",
            "former_stacks",
            "hit_blocks",
            "dead_letters",
            "sessions",
            "project_users",
            "uncopied_rollups",
            "rollup_gaps");
  }

  @Test
  void nothingOfItIsLeftInEitherStoreAndItsNeighbourIsWhole() {
    Instant march = Instant.parse("2031-03-10T00:00:00Z");
    stores.refuseEventsOf(march);
    fill(march);
    rig.admin().flush();
    stores.dropIndicesOf(march);
    fill(site.now);
    rig.admin().withNewToken("read", site.project, neighbour.project);
    rig.admin().flush();
    rig.server().copyRollups();
    List<String> whole = traces(neighbour);
    assertThat(traces(site))
        .contains(
            "stacks",
            "dead_letters",
            "sessions",
            "releases",
            "tokens",
            "project_users",
            "uncopied_rollups",
            "rollup_gaps",
            "hits-v1-2031-05",
            "stack-rollups-v1",
            "stacks-v1");
    site.submit(RemovalProject.error("still in the journal", site.now, "cy"));

    rig.admin().delete("projects/" + site.id()).expect(202);

    awaitRemoval();
    assertThat(traces(neighbour)).isEqualTo(whole);
    assertThat(
            stores.number(
                "SELECT count(*) FROM stack_rollups WHERE stack_id NOT IN (SELECT id FROM stacks)"))
        .isZero();
    rig.admin().flush();
  }

  @Test
  void itVanishesAtOnceAndItsRemovalResumesAfterARestart() {
    ApiClient admin = rig.admin();
    fill(site.now);
    admin.flush();
    ApiClient reader = admin.withNewToken("manage", site.project, neighbour.project);
    String stack = "stacks/" + site.get("stacks").column("id").get(0);
    String event = "events/" + site.get("events").column("id").get(0);
    reader.delete("projects/" + site.id()).expect(403);
    stores.call(HttpMethod.PUT, "/$-hits/_settings", "{'blocks.write':true}");
    try {
      // Marked as the route marks it, but with nothing removed yet.
      rig.server().stackroll().projects().markDeleted(site.id()).await();

      admin
          .as(site.project.key())
          .post("events", RemovalProject.error("bug", site.now, "ann"))
          .expect(401);
      for (String path :
          List.of(
              "projects/" + site.id(),
              site.project.path("events"),
              stack,
              stack + "/events",
              stack + "/occurrences",
              event)) {
        admin.get(path).problem(404, "not_found");
      }
      admin.post(stack + "/mark-fixed").expect(404);
      admin.delete("projects/" + site.id()).expect(404);
      for (String list : List.of("events", "stacks", "stack-rollups")) {
        assertThat(admin.get(list, "limit", "1000").column("project_id"))
            .contains(neighbour.project.id())
            .doesNotContain(site.project.id());
        assertThat(
                admin
                    .get(list, "filter", "project:" + site.id(), "include", "total")
                    .header("X-Result-Count"))
            .contains("0");
      }
      assertThat(
              admin
                  .get("stack-rollups/stats", "filter", "project:" + site.id())
                  .text("total_events"))
          .isEqualTo("0");
      assertThat(reader.get("projects").column("id")).containsExactly(neighbour.project.id());
      admin.post("admin/sweep").problem(503, "storage_failure");
      assertThat(traces(site)).contains("projects").doesNotContain("stacks");
    } finally {
      stores.call(HttpMethod.PUT, "/$-hits/_settings", "{'blocks.write':false}");
    }

    rig.server().restart(RemovalServer.SETTINGS);

    awaitRemoval();
  }

  private void fill(Instant date) {
    for (RemovalProject each : List.of(site, neighbour)) {
      each.submit(RemovalProject.error("bug", date, "ann"));
      each.track(RemovalProject.view("/", date, "ann"));
    }
  }

  private void awaitRemoval() {
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> stores.sql("SELECT id FROM projects WHERE id = %d", site.id()).isEmpty());
    assertThat(traces(site)).isEmpty();
  }

  /**
   * Every table and index that holds something of the project, found from the stores' catalogues.
   */
  private List<String> traces(RemovalProject of) {
    List<String> traces = new ArrayList<>();
    for (String table : stores.sql(TABLES_WITH_PROJECTS + " ORDER BY 1")) {
      traces.addAll(
          stores.sql("SELECT DISTINCT '%1$s' FROM %1$s WHERE project_id = %2$d", table, of.id()));
    }
    traces.addAll(stores.sql("SELECT 'projects' FROM projects WHERE id = %d", of.id()));
    traces.addAll(
        stores.sql("SELECT DISTINCT 'tokens' FROM tokens WHERE %d = ANY(project_ids)", of.id()));
    stores.indices().stream()
        .sorted()
        .filter(index -> !stores.documents(index, of.project, "").isEmpty())
        .forEach(traces::add);
    return traces;
  }
}
