package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.search.documents.DocumentRemover;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpMethod;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(RemovalServer.Shared.class)
@Tag("stores")
class SweepTest {
  private final RemovalServer rig;
  private final DirectStoreAccess stores;
  private final RemovalProject site;
  private final RemovalProject neighbour;

  SweepTest(RemovalServer rig) {
    this.rig = rig;
    stores = rig.stores();
    site = new RemovalProject(rig.server(), "America/New_York");
    neighbour = new RemovalProject(rig.server());
  }

  @Test
  void eachProjectsRowsExpireByItsOwnRules() {
    Instant lastKeptDay = Instant.parse("2031-05-16T04:00:00Z");
    Instant cutoff = Instant.parse("2031-05-17T00:00:00Z");
    for (Instant date :
        List.of(
            site.daysAgo(30),
            lastKeptDay.minusMillis(1),
            lastKeptDay,
            cutoff.minusMillis(1),
            cutoff)) {
      site.track(RemovalProject.view("/", date, "ann"));
      site.submit(RemovalProject.error("bug", date, "ann"));
    }
    neighbour.submit(RemovalProject.error("bug", site.daysAgo(5), "ann"));
    rig.admin().flush();

    site.retain("hour_rows", 3).retain("day_rows", 3);
    rig.sweep();

    assertThat(buckets(site)).containsOnly("hour 2031-05-17T00:00:00Z", "day 2031-05-16T00:00:00Z");
    assertThat(buckets(neighbour)).hasSize(3);
    String ofStacks =
        "SELECT bucket FROM stack_rollups JOIN stacks ON id = stack_id WHERE project_id = %d ORDER"
            + " BY granularity";
    assertThat(stores.sql(ofStacks, site.id()))
        .containsExactly("2031-05-16T00:00Z", "2031-05-17T00:00Z");
    assertThat(stores.sql(ofStacks, neighbour.id())).hasSize(2);
  }

  private List<String> buckets(RemovalProject of) {
    return stores.hitRows(of.project).stream()
        .map(row -> row.key().tier().key() + " " + row.key().bucket())
        .distinct()
        .toList();
  }

  @Test
  void aTableInUseHoldsUpNoWriterAndShrinksAtTheNextSweep() {
    // The other tests' rows must not outweigh those that expire.
    stores.sql("TRUNCATE hit_blocks");
    IntStream.range(10, 70)
        .forEach(days -> site.track(RemovalProject.view("/" + days, site.daysAgo(days), "ann")));
    rig.admin().flush();
    site.retain("hour_rows", 3).retain("day_rows", 3).retain("tracked_events", 3);
    String size = "SELECT pg_table_size('hit_blocks')";
    long bytes = stores.number("%s", size);
    Promise<Void> locked = Promise.promise();
    Promise<Void> release = Promise.promise();
    Future<Void> reader =
        stores.database.transaction(
            transaction ->
                transaction
                    .query("SELECT FROM hit_blocks")
                    .execute()
                    .onSuccess(read -> locked.complete())
                    .compose(read -> release.future()));
    locked.future().await();

    var sweep = CompletableFuture.supplyAsync(() -> rig.admin().post("admin/sweep"));
    site.track(RemovalProject.view("/new", site.now, "bob"));
    rig.admin().flush();

    assertThat(sweep.join().status()).isLessThan(300);
    assertThat(stores.pages(site.project)).containsExactly("/new");
    release.complete();
    reader.await();
    // PostgreSQL keeps deleted rows while an older transaction is open anywhere in the database.
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              rig.sweep();
              assertThat(stores.number("%s", size)).isLessThan(bytes / 2);
            });
  }

  @Test
  void eachKindOfRawEventExpiresByItsOwnRuleAndItsStackStays() {
    for (RemovalProject each : List.of(site, neighbour)) {
      for (int days : List.of(0, 4, 8)) {
        each.track(RemovalProject.view("/" + days, each.daysAgo(days), "ann"));
        each.submit(RemovalProject.error("bug" + days, each.daysAgo(days), "ann"));
      }
    }
    rig.admin().flush();

    site.retain("stacked_events", 2).retain("tracked_events", 6);
    rig.sweep();

    assertThat(stores.documents("events", site.project, "/source")).hasSize(1);
    assertThat(stores.pages(site.project)).containsExactlyInAnyOrder("/0", "/4");
    assertThat(site.get("stacks").column("title")).containsExactly("bug0", "bug4", "bug8");
    assertThat(neighbour.get("events").rows()).hasSize(3);
    assertThat(stores.pages(neighbour.project)).hasSize(3);
  }

  @Test
  void aMonthsIndexGoesWhenNoProjectRetainsIt() {
    Instant winter = Instant.parse("2031-01-31T23:59:59.999Z");
    neighbour.retain("stacked_events", 109);
    neighbour.submit(RemovalProject.error("kept", winter, "ann"));
    site.submit(
        RemovalProject.error("expired", winter, "ann"),
        RemovalProject.error("ancient", Instant.EPOCH, "ann"));
    rig.admin().flush();
    rig.sweep();
    assertThat(neighbour.get("events").column("source")).containsExactly("kept");
    assertThat(stores.documents("events", site.project, "/source")).isEmpty();
    long bytes = stores.indexBytes("events-v1-2031-01*");

    neighbour.retain("stacked_events", 108);
    rig.sweep();

    assertThat(bytes).isPositive();
    assertThat(stores.indices())
        .doesNotContain("events-v1-2031-01")
        .contains("events-v1-old", "hits-v1-old");
    site.submit(RemovalProject.error("expired", winter, "ann"));
    rig.admin().flush();
    assertThat(site.get("events").rows()).isEmpty();
  }

  @Test
  void aBuildThatKeepsFailingHoldsUpNoExpiryAndClaimsNothingThatHasGone() {
    for (int days : List.of(0, 8)) {
      site.track(RemovalProject.view("/" + days, site.daysAgo(days), "ann"));
    }
    rig.admin().flush();
    stores.breakNewDefinitions(site.project);
    String path = site.project.path("analytics/definitions");
    String build =
        path
            + "/"
            + rig.admin()
                .post(path, Map.of("dimensions", List.of("page", "hostname")))
                .expect(201)
                .text("id");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> rig.admin().get(build).text("state").equals("failed"));

    site.retain("tracked_events", 6);
    rig.sweep();
    assertThat(stores.pages(site.project)).containsExactly("/0");

    stores.mendNewDefinitions();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> rig.admin().get(build).text("state").equals("ready"));
    assertThat(Instant.parse(rig.admin().get(build).json().at("/coverage/tracked_from").asText()))
        .isBetween(site.daysAgo(7), site.daysAgo(6));
  }

  @Test
  void theMarkersOfErasedEventsGoAfterAMonth() {
    String index = "/$-events-v1-old";
    for (int days : List.of(29, 31)) {
      var place =
          new DocumentRemover.DocumentAddress(
              rig.server().name() + "-events-v1-old", "erased" + days);
      new DocumentRemover(stores.elasticsearch).erase(List.of(place), site.daysAgo(days)).await();
    }

    rig.sweep();

    assertThat(stores.call(HttpMethod.GET, index + "/_search", null).findValuesAsText("_id"))
        .contains("erased29")
        .doesNotContain("erased31");
  }

  @Test
  void deadLettersExpireLikeTheirEvents() {
    Instant march = Instant.parse("2031-03-10T00:00:00Z");
    stores.refuseEventsOf(march);
    site.submit(
        RemovalProject.error("older", march, "ann"),
        RemovalProject.error("newer", march.plus(Duration.ofDays(9)), "ann"));
    site.track(RemovalProject.view("/", march, "ann"));
    rig.admin().flush();
    stores.dropIndicesOf(march);
    String left =
        "SELECT stacked || to_char(occurred_at AT TIME ZONE 'UTC', ' DD') FROM dead_letters WHERE"
            + " project_id = %d";

    site.retain("stacked_events", 65);
    rig.sweep();
    assertThat(stores.sql(left, site.id())).containsExactlyInAnyOrder("true 19", "false 10");

    site.retain("tracked_events", 65);
    rig.sweep();
    assertThat(stores.sql(left, site.id())).containsExactly("true 19");
  }

  /** Elasticsearch holds on to what was written in the last 30 s, and no setting changes that. */
  @Test
  @org.junit.jupiter.api.condition.EnabledIfSystemProperty(
      named = "stackroll.slow",
      matches = "true")
  void deletedDocumentsLeaveTheFilesHoweverFewTheyAre() {
    var random = new Random(1);
    site.submit(
        IntStream.range(0, 1_000)
            .mapToObj(
                n ->
                    RemovalProject.error("bug", site.daysAgo(n < 500 ? 8 : 0), "user" + n)
                        .put("message", new BigInteger(4_000, random).toString(36)))
            .toArray(ObjectNode[]::new));
    rig.admin().flush();
    rig.sweep();
    long before = stores.indexBytes("events-v1-2031-05");

    site.retain("stacked_events", 2);
    sweepUntilNoneIsDeleted();
    long after = stores.indexBytes("events-v1-2031-05");
    assertThat(after).isLessThan(before * 2 / 3);

    assertThat(site.erase("user999")).isEqualTo(1);
    sweepUntilNoneIsDeleted();
    assertThat(stores.indexBytes("events-v1-2031-05")).isLessThan(after);
  }

  private void sweepUntilNoneIsDeleted() {
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(5))
        .untilAsserted(
            () -> {
              rig.sweep();
              assertThat(
                      stores
                          .call(HttpMethod.GET, "/$-events/_stats/docs", null)
                          .requiredAt("/_all/primaries/docs/deleted")
                          .asInt())
                  .isZero();
            });
  }
}
