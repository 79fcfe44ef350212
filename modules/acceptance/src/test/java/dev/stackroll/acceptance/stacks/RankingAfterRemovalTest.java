package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.schema.EventColumns;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is erased, deleted or expired leaves the copied rows too, and stays out of them. */
@Tag("stores")
class RankingAfterRemovalTest extends RankedProject {
  @Test
  void anErasedPersonLeavesTheRanking() {
    post(
        event("cart", 0, "ann"),
        event("cart", 0, "bob"),
        event("cart", 50, "bob"),
        event("login", 20, "bob"));
    server.copyRollups();
    admin.post(project.path("erase"), Map.of("id", "bob")).expect(200);

    assertRanking("cart 1 1 of 1");
  }

  @Test
  void aDeletedStacksUsersLeaveTheProjects() {
    post(event("cart", 0, "ann"), event("cart", 1, "ann"), event("login", 0, "bob"));
    server.copyRollups();
    admin
        .delete("stacks/" + admin.get(project.path("stack-rollups")).column("id").get(1))
        .expect(202);
    admin.flush();

    assertRanking("cart 2 1 of 1");
  }

  @Test
  void shorterLivedRowsLeaveTheirTimeToRawEvents() {
    post(event("cart", 0, "ann"), event("cart", 100, "bob"));
    server.copyRollups();
    admin.retain(project, "hour_rows", 2);
    admin.retain(project, "day_rows", 2);
    admin.post("admin/sweep").expect(204);

    assertRanking("cart 2 2 of 2");
  }

  @Test
  void aRowThatIsCopiedAfterItsStacksPurgeIsPurgedAgain() {
    post(event("cart", 0, "ann"));
    String id = admin.get(project.path("stack-rollups")).column("id").get(0);
    try (var stores = new DirectStoreAccess(server)) {
      // As if the stack were deleted and purged after the copier had read its rows.
      stores.sql("UPDATE stacks SET deleted = true WHERE id = '%s'", id);
      server.copyRollups();
      admin.flush();

      String rollups = stores.elasticsearch.names().rollups();
      assertThat(
              new DocumentRemover(stores.elasticsearch)
                  .find(rollups, Condition.is(EventColumns.STACK, id))
                  .await())
          .isEmpty();
    }
  }

  @Test
  void theCopierBringsNoExpiredUsersBack() {
    post(event("cart", 0, "ann").put("environment", "staging"), event("cart", 0, "bob"));
    try (var stores = new DirectStoreAccess(server)) {
      // As if a sweep had cleared the rows, and had yet to delete the events.
      stores.sql("UPDATE stack_rollups SET users = NULL, facet_users = NULL WHERE %s", ofProject());
      server.copyRollups();

      assertThat(
              stores.sql(
                  "SELECT count(facet_users)::text FROM stack_rollups WHERE %s", ofProject()))
          .containsExactly("0");
    }
  }

  @Test
  void sketchesOfUsersExpireWithTheRawEvents() {
    post(event("cart", 0, "ann"), event("cart", 100, "bob"));
    admin.retain(project, "stacked_events", 2);
    admin.post("admin/sweep").expect(204);

    assertRanking("cart 1 1 of 1");
    try (var stores = new DirectStoreAccess(server)) {
      assertThat(
              stores.sql(
                  "SELECT count(users) || ' of ' || count(*) FROM stack_rollups WHERE %s",
                  ofProject()))
          .containsExactly("2 of 4");
    }
  }
}
