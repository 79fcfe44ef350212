package dev.stackroll.acceptance.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.SampleEvents;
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
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The copied rows must never make a ranking say what the raw events would not. */
@Tag("stores")
class RankingFromRowsTest extends RankedProject {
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
}
