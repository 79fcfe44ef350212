package dev.stackroll.acceptance.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.schema.EventColumns;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The copied rows must never make a ranking say what the raw events would not. */
@Tag("stores")
class RankingFromRowsTest {
  /** It matches every event here, and only raw events can tell. */
  private static final String RAW = "_exists_:message";

  /** It matches every event too, and the facets of rows can tell. */
  private static final String BY_FACETS = "-environment:nowhere";

  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject("Shop", "Asia/Kolkata");
  private final Instant then = server.clock().instant().minus(Duration.ofDays(5));

  @Test
  void wholeDaysAreReadFromRowsAndNotFromEvents() {
    post(
        event("cart", 0, "ann"),
        event("cart", 30, "bob"),
        event("cart", 60, "ann"),
        event("login", 0, "cy"));
    server.copyRollups();
    deleteRawEvents(Condition.always());

    assertThat(ranking("")).containsExactly("cart 3 2 of 3", "login 1 1 of 3");
    assertThat(admin.get(project.path("stack-rollups/stats"), "time", "30d").text("total_events"))
        .isEqualTo("4");
    assertThat(ranking(RAW)).isEmpty();

    try (var stores = new DirectStoreAccess(server)) {
      stores.sql(
          "INSERT INTO rollup_gaps SELECT %1$s, 'project_users', '%2$s'::timestamptz + n * interval '1 s',"
              + " '%2$s' FROM generate_series(1, 2500) n",
          project.id(), then.minus(Duration.ofDays(30)));
    }
    assertThat(ranking(""))
        .as("with more gaps in the project's users than a read takes")
        .containsExactly("cart 3 2 of 0", "login 1 1 of 0");
  }

  @Test
  void filtersOnEnvironmentLevelAndReleaseAreReadFromRows() {
    post(
        event("cart", 0, "ann").put("environment", "Production").put("release", "1.02"),
        event("cart", 0, "bob").put("environment", "staging").put("release", "1.3"),
        event("cart", 30, "ann").put("environment", "production").put("release", "1.3"),
        event("cart", 30, "cy").put("environment", "production").put("@level", "warn"),
        event("login", 0, "cy"));
    server.copyRollups();
    deleteRawEvents(Condition.always());

    assertThat(ranking("environment:production")).containsExactly("cart 3 2 of 3");
    assertThat(ranking("release:1.2 OR level:warn")).containsExactly("cart 2 2 of 3");
    assertThat(ranking("-release:1.3 -level:warn type:*"))
        .containsExactlyInAnyOrder("cart 1 1 of 3", "login 1 1 of 3");
    assertThat(
            admin
                .get(project.path("stack-rollups/stats"), "time", "30d", "filter", "release:1.3")
                .text("total_events"))
        .isEqualTo("2");
  }

  @Test
  void aLateEventDividesARowThatHadOneFacet() {
    post(event("cart", 0, "ann").put("environment", "production"));
    server.copyRollups();
    post(event("cart", 0, "bob").put("environment", "staging"));

    for (int copies = 0; copies < 2; copies++) {
      assertRanking("cart 2 2 of 2");
      assertThat(ranking("environment:*")).containsExactly("cart 2 2 of 2");
      assertThat(ranking("environment:production")).containsExactly("cart 1 1 of 2");
      server.copyRollups();
    }
  }

  /** The larger flood is more than one reply of Elasticsearch holds. */
  @ParameterizedTest
  @ValueSource(ints = {201, 10_001})
  void aFloodOfReleasesAddsNoRowsAndIsStillCountedExactly(int releases) {
    post(
        event("login", 0, "bob").put("release", "1.7"),
        event("cart", 50, "bob").put("release", "1.7"));
    post(
        IntStream.range(0, releases)
            .mapToObj(n -> event("cart", 0, "ann").put("release", "1." + n))
            .toArray(ObjectNode[]::new));
    server.copyRollups();

    assertThat(ranking("release:1.7")).containsExactly("cart 2 2 of 2", "login 1 1 of 2");
    assertThat(ranking("-release:1.7")).containsExactly("cart %d 1 of 2".formatted(releases - 1));
    try (var stores = new DirectStoreAccess(server)) {
      assertThat(
              new DocumentRemover(stores.elasticsearch)
                  .find(
                      stores.elasticsearch.names().rollups(),
                      Condition.is(EventColumns.PROJECT, project.id()))
                  .await())
          .hasSize(6);
    }
  }

  @Test
  void aRowWhoseEventsStandForManyIsDividedToo() {
    post(
        event("cart", 0, "ann").put("environment", "production").put("count", 200_000),
        event("cart", 0, "bob").put("environment", "staging"));
    server.copyRollups();
    deleteRawEvents(Condition.always());

    assertThat(ranking("environment:production")).containsExactly("cart 200000 1 of 2");
  }

  /** One user who comes back each day gives a stack the highest bound, and the fewest users. */
  @Test
  void theSortByUsersLooksPastStacksWhoseUsersRepeat() {
    for (String stack : List.of("one", "two", "three", "four")) {
      post(
          IntStream.range(0, 4)
              .mapToObj(day -> event(stack, day * 24, "ann"))
              .toArray(ObjectNode[]::new));
    }
    post(event("cart", 0, "ann"), event("cart", 24, "bob"), event("cart", 48, "cy"));
    post(event("login", 0, "ann"), event("login", 0, "bob"));
    server.copyRollups();
    deleteRawEvents(Condition.always());

    for (String filter : List.of("", BY_FACETS, "status:fixed OR " + BY_FACETS)) {
      ApiReply page =
          admin.get(
              project.path("stack-rollups"), "filter", filter, "sort", "-users", "limit", "1");
      ApiReply next = admin.follow(page, "next");
      assertThat(page.column("title")).containsExactly("cart");
      assertThat(next.column("title")).containsExactly("login");
      assertThat(admin.follow(next, "previous").column("users")).containsExactly("3");
    }
  }

  @Test
  void theUsersOfAnHourThatIsStillFillingAreReadFromRows() {
    post(eventOfNow("cart", "ann"), eventOfNow("cart", "ann"), eventOfNow("cart", "bob"));
    assertRanking("cart 3 2 of 2");

    deleteRawEvents(Condition.is(EventColumns.USER_HASH, Event.hashOfUser("bob")));
    assertThat(ranking("")).containsExactly("cart 2 2 of 2");
  }

  @Test
  void aStackThatHasNoRowYetIsRankedWithTheFiguresOfItsEvents() {
    post(eventOfNow("cart", "ann"), eventOfNow("cart", "bob"));
    try (var stores = new DirectStoreAccess(server)) {
      // As if the events were indexed but not yet flushed.
      stores.sql("DELETE FROM stack_rollups WHERE %s", ofProject());
    }
    post(eventOfNow("login", "ann"));

    assertRanking("cart 2 2 of 2", "login 1 1 of 2");
  }

  @Test
  void aLateEventCountsOnceBeforeAndAfterItsRowsAreCopiedAgain() {
    post(event("cart", 0, "ann"), event("login", 0, "ann"));
    server.copyRollups();
    post(event("login", 0, "bob"), event("login", 3, "cy"));
    assertRanking("login 3 3 of 3", "cart 1 1 of 3");

    server.copyRollups();
    assertRanking("login 3 3 of 3", "cart 1 1 of 3");
  }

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
  void usersAreExactToTenThousandAcrossDaysAndCloseBeyond() {
    post(
        IntStream.range(0, 12_000)
            .mapToObj(n -> event("cart", n % 4 * 24, "user" + n % 9_001))
            .toArray(ObjectNode[]::new));
    post(
        IntStream.range(0, 3_000)
            .mapToObj(n -> event("login", n % 4 * 24, "other" + n))
            .toArray(ObjectNode[]::new));
    server.copyRollups();

    ApiReply page = admin.get(project.path("stack-rollups"));
    assertThat(page.column("users")).containsExactly("9001", "3000");
    assertThat(Long.parseLong(page.column("total_users").get(0)))
        .isCloseTo(12_001, Assertions.withinPercentage(1.2));
  }

  /** The bounds of the small stacks tell nothing, so a page that reaches them reads raw events. */
  @Test
  void everyPageOfTheSortByUsersGivesAStackTheSameEstimate() {
    post(
        IntStream.range(0, 11_000)
            .mapToObj(n -> event("cart", n % 2 * 24, "user" + n))
            .toArray(ObjectNode[]::new));
    post(event("login", 0, "ann"), event("login", 0, "bob"), event("login", 0, "cy"));
    post(
        IntStream.range(0, 2 * 230)
            .mapToObj(n -> event("small" + n / 2, n % 2 * 24, "ann"))
            .toArray(ObjectNode[]::new));
    server.copyRollups();

    String path = project.path("stack-rollups");
    String estimate = admin.get(path, "sort", "-users", "limit", "1").column("users").get(0);
    ApiReply page = admin.get(path, "sort", "-users", "limit", "100");
    assertThat(page.column("users")).startsWith(estimate, "3", "1");
    ApiReply second = admin.follow(page, "next");
    assertThat(
            Stream.of(page, second, admin.follow(second, "next"))
                .flatMap(each -> each.column("id").stream()))
        .doesNotHaveDuplicates()
        .hasSize(232);
  }

  @Test
  void aPageWithTooManyUsersToListAtOnceIsStillReadFromRows() {
    post(
        IntStream.range(0, 2_600)
            .mapToObj(n -> event("cart", 0, "user" + n))
            .toArray(ObjectNode[]::new));
    post(
        IntStream.range(0, 100)
            .mapToObj(n -> event("small" + n, 48, "ann"))
            .toArray(ObjectNode[]::new));
    server.copyRollups();
    deleteRawEvents(Condition.is(EventColumns.USER_HASH, Event.hashOfUser("ann")));

    // The range starts within the large stack's hour, whose users must therefore be listed.
    ApiReply page =
        admin.get(
            project.path("stack-rollups"),
            "limit",
            "100",
            "time",
            then + ".." + then.plus(Duration.ofDays(4)));
    assertThat(page.column("users")).hasSize(100).startsWith("2600", "1");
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

  @Test
  void theSortByUsersTakesEveryFigureFromTheSameEvents() {
    post(eventOfNow("cart", "ann"), eventOfNow("cart", "bob"));
    try (var stores = new DirectStoreAccess(server)) {
      // As if the second event were indexed but not yet flushed.
      stores.sql("UPDATE stack_rollups SET total = 1 WHERE %s", ofProject());
    }

    assertThat(admin.get(project.path("stack-rollups"), "sort", "-users").column("total"))
        .containsExactly("2");
  }

  @Test
  void aPostThatWasAuthorisedBeforeAChangeOfZoneCountsInTheNewZonesDay() {
    Project before =
        server.stackroll().projects().find(Long.parseLong(project.id())).await().orElseThrow();
    admin.patch(project.path("analytics/rules"), Map.of("time_zone", "UTC")).expect(200);
    Instant midnight = then.truncatedTo(ChronoUnit.DAYS);
    byte[] body = Json.bytes(SampleEvents.named("cart", midnight.minusSeconds(60)));
    var late =
        new Submission(body, null, UTF_8, server.clock().instant(), ZoneOffset.UTC, null, null);
    server.stackroll().writePath().submit(before, late, null).await();
    admin.flush();
    server.copyRollups();

    String day = LocalDate.ofInstant(midnight, ZoneOffset.UTC).minusDays(1).toString();
    assertThat(admin.get(project.path("stack-rollups"), "time", day).column("total"))
        .containsExactly("1");
  }

  private String ofProject() {
    return "stack_id IN (SELECT id FROM stacks WHERE project_id = " + project.id() + ")";
  }

  private void deleteRawEvents(Condition which) {
    try (var stores = new DirectStoreAccess(server)) {
      var remover = new DocumentRemover(stores.elasticsearch);
      remover
          .find(
              server.name() + "-events",
              Condition.all(Condition.is(EventColumns.PROJECT, project.id()), which))
          .compose(remover::delete)
          .await();
    }
  }

  private ObjectNode eventOfNow(String stack, String user) {
    return event(stack, server.clock().instant(), user);
  }

  private ObjectNode event(String stack, int hoursLater, String user) {
    return event(stack, then.plus(Duration.ofHours(hoursLater)), user);
  }

  private static ObjectNode event(String stack, Instant date, String user) {
    ObjectNode event = SampleEvents.named(stack, date);
    event.putObject("@user").put("identity", user);
    return event;
  }

  private void post(ObjectNode... events) {
    Lists.partition(List.of(events), 5_000).forEach(some -> admin.submit(project, some));
    admin.flush();
  }

  private void assertRanking(String... rows) {
    assertThat(ranking("")).containsExactly(rows);
    assertThat(ranking(BY_FACETS)).containsExactly(rows);
    assertThat(ranking(RAW)).containsExactly(rows);
  }

  private List<String> ranking(String filter) {
    return admin.get(project.path("stack-rollups"), "filter", filter).expect(200).rows().stream()
        .map(
            row ->
                "%s %s %s of %s"
                    .formatted(
                        row.get("title").asText(),
                        row.get("total"),
                        row.get("users"),
                        row.get("total_users")))
        .toList();
  }
}
