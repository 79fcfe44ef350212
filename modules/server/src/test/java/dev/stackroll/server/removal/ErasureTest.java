package dev.stackroll.server.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.stackroll.search.Deletions;
import dev.stackroll.server.Answer;
import dev.stackroll.server.ApiClient;
import dev.stackroll.server.StoreLines;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(RemovalServer.Shared.class)
class ErasureTest {
  private final RemovalServer rig;
  private final StoreLines stores;
  private final Site site;

  ErasureTest(RemovalServer rig) {
    this.rig = rig;
    stores = rig.stores();
    site = new Site(rig.server());
  }

  @Test
  void theNextViewOpensANewSessionAndRollupsKeepBoth() {
    site.track(Site.view("/before", site.now.minusSeconds(60), "ann"));

    assertThat(site.erase("ann")).isEqualTo(1);

    assertThat(stores.number("SELECT count(*) FROM journal")).isZero();
    assertThat(stores.number("SELECT count(*) FROM sessions WHERE project_id = %d", site.id()))
        .isZero();
    rig.server().restart(Map.of());
    site.track(Site.view("/after", site.now, "ann"));
    rig.admin().flush();
    assertThat(stores.number("SELECT sum(sessions) FROM rollups_%d_day WHERE width = 0", site.id()))
        .isEqualTo(2);
    assertThat(stores.pages(site.project)).containsExactly("/after");
  }

  @Test
  void exactlyThatPersonInThatProjectIsErased() {
    Site neighbour = new Site(rig.server());
    List<String> others = List.of("Ann", "ann@shop.example", "anna", "*");
    for (Site each : List.of(site, neighbour)) {
      for (String user : Iterables.concat(others, List.of("ann", "ann"))) {
        each.track(Site.view("/" + user, site.now, user));
        each.submit(Site.error("bug", site.now, user));
      }
    }

    assertThat(site.erase("ann")).isEqualTo(4);
    assertThat(site.erase("ann")).isZero();

    assertThat(site.get("events").rows())
        .map(row -> row.at("/data/@user/identity").asText())
        .containsExactlyInAnyOrderElementsOf(others);
    assertThat(stores.pages(site.project)).hasSameSizeAs(others).doesNotContain("/ann");
    assertThat(site.get("stacks").column("total_occurrences")).containsExactly("6");
    assertThat(neighbour.get("events").rows()).hasSize(6);
    assertThat(stores.pages(neighbour.project)).hasSize(6);
    assertThat(site.erase("*")).isEqualTo(2);
  }

  @Test
  void moreEventsThanOneBatchAreAllErased() {
    site.submit(
        Collections.nCopies(Deletions.BATCH + 1, Site.error("bug", site.now, "ann"))
            .toArray(ObjectNode[]::new));

    assertThat(site.erase("ann")).isEqualTo(Deletions.BATCH + 1);
    assertThat(stores.documents("events", site.project, "/id")).isEmpty();
  }

  @Test
  void deadLettersOfBothKindsGoToo() {
    Instant march = Instant.parse("2031-03-10T00:00:00Z");
    stores.refuseEventsOf(march);
    for (String user : List.of("ann", "bob")) {
      site.submit(Site.error("bug", march, user));
      site.track(Site.view("/" + user, march, user));
    }
    rig.admin().flush();
    stores.dropIndicesOf(march);

    assertThat(site.erase("ann")).isEqualTo(2);

    rig.admin().post("admin/dead-letters/replay").expect(200);
    assertThat(site.get("events").rows())
        .map(row -> row.at("/data/@user/identity").asText())
        .containsExactly("bob");
    assertThat(stores.pages(site.project)).containsExactly("/bob");
  }

  @Test
  void aFailedErasureSaysSoAndARepeatFinishesIt() {
    site.track(Site.view("/", site.now, "secret-id"));
    site.submit(Site.error("bug", site.now, "secret-id"));
    rig.admin().flush();
    stores.call(HttpMethod.PUT, "/$-events/_settings", "{'blocks.write':true}");

    Answer failed = rig.admin().post(site.project.path("erase"), Map.of("id", "secret-id"));
    stores.call(HttpMethod.PUT, "/$-events/_settings", "{'blocks.write':false}");

    assertThat(failed.problem(503, "storage_failure"))
        .contains("not complete")
        .doesNotContain("secret-id");
    assertThat(site.erase("secret-id")).isEqualTo(1);
    assertThat(site.get("events").rows()).isEmpty();
    assertThat(stores.pages(site.project)).isEmpty();
  }

  @Test
  void itNeedsAnIdAndATokenThatManagesTheProject() {
    ApiClient admin = rig.admin();
    String path = site.project.path("erase");
    Map<String, String> ann = Map.of("id", "ann");
    for (String body : List.of("", "{\"id\":\" \"}", "{\"id\":7}", "{\"visitor\":\"ann\"}")) {
      admin.post(path, body).problem(422, "unprocessable");
    }
    admin.as(site.project.serverKey()).post(path, ann).expect(403);
    admin.withNewToken("read", site.project).post(path, ann).expect(403);
    admin.withNewToken("manage", admin.createProject()).post(path, ann).expect(404);
    admin.withNewToken("manage", site.project).post(path, ann).expect(200);
  }
}
