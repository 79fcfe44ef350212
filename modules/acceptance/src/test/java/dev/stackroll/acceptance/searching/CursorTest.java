package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.stackroll.acceptance.searching.SearchOracle.Rollup;
import dev.stackroll.acceptance.support.ApiReply;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag("stores")
class CursorTest extends AgainstOracle {
  static final List<String> LISTS = List.of("stack-rollups", "events", "stacks");

  @ParameterizedTest
  @FieldSource("LISTS")
  void textThatIsNoCursorIsMalformed(String route) {
    String cursor = cursor(route);
    for (String text : List.of("2", "not a cursor!", "e30", "W10", cursor.substring(0, 20))) {
      world.get(route, "after", text).problem(400, "malformed_cursor");
      world.get(route, "before", text).problem(400, "malformed_cursor");
    }
  }

  @ParameterizedTest
  @FieldSource("LISTS")
  void beforeAndAfterTogetherConflict(String route) {
    String cursor = cursor(route);

    assertThat(
            world.get(route, "before", cursor, "after", cursor).problem(400, "conflicting_cursors"))
        .contains("before", "after");
  }

  @ParameterizedTest
  @FieldSource("LISTS")
  void aCursorFitsOnlyTheQueryThatMadeIt(String route) {
    String cursor = cursor(route);
    world.get(route, "after", cursor).expect(200);

    assertMismatched(route, cursor, "sort", route.equals("events") ? "date" : "last_occurrence");
    assertMismatched(route, cursor, "filter", "status:open");
    assertMismatched(route, cursor, "time", "30d");
    assertMismatched(route, cursor, "time_zone", "Asia/Tokyo");
    assertMismatched(route, cursor, "offset", "3h");
    LISTS.stream().filter(other -> !other.equals(route)).forEach(o -> assertMismatched(o, cursor));
    for (String otherScope : List.of(route, world.neighbour().project().path(route))) {
      world.api().get(otherScope, "after", cursor).problem(400, "mismatched_cursor");
    }
  }

  @Test
  void aCursorOfOneStacksEventsFitsNoOtherStack() {
    List<Rollup> busiest = oracle.ranking(NONE, OracleTimeRange.ALL, "-users");
    String cursor =
        cursorOf(world.api().get("stacks/" + busiest.get(0).id() + "/events", "limit", "1"));

    world
        .api()
        .get("stacks/" + busiest.get(1).id() + "/events", "after", cursor)
        .problem(400, "mismatched_cursor");
  }

  @ParameterizedTest
  @FieldSource("LISTS")
  void aCursorKeepsItsRangeWhenTheClockMovesAndItsPlaceWhenTheLimitChanges(String route) {
    assertPagesHoldStill(route, "time", "30d");
  }

  @ParameterizedTest
  @FieldSource("LISTS")
  void aCursorKeepsTheNowOfItsFilter(String route) {
    assertPagesHoldStill(route, "filter", "first_occurrence:>=now-30d/d");
  }

  @ParameterizedTest
  @FieldSource("LISTS")
  void aDamagedCursorNeverFailsTheServer(String route) {
    String cursor = cursor(route);
    String content = new String(Base64.getUrlDecoder().decode(cursor), ISO_8859_1);
    var outside = new TextMutator(dice, List.of("A", "_", "-", "=", "%", "é", " "));
    var inside =
        new TextMutator(
            dice,
            List.of(
                "0",
                "9",
                "-",
                "99999999999999999999",
                "1e9",
                "\"",
                ",",
                "null",
                "\0",
                "\u00FF",
                "\u007F\u00FF\u00FF\u00FF",
                "[",
                "|",
                "\\"));
    for (int i = 0; i < 100 * SeededChoices.ROUNDS; i++) {
      String damaged =
          dice.percent(30)
              ? outside.mutate(cursor)
              : Base64.getUrlEncoder()
                  .withoutPadding()
                  .encodeToString(inside.mutate(content).getBytes(ISO_8859_1));
      ApiReply answer = world.get(route, dice.pick("before", "after"), damaged);
      cases.check(() -> assertThat(answer.status()).as(answer.body()).isIn(200, 400), damaged);
    }
  }

  private void assertPagesHoldStill(String route, String parameter, String relativeToNow) {
    List<String> rows = world.get(route, parameter, relativeToNow, "limit", "25").column("id");
    ApiReply first = world.get(route, parameter, relativeToNow, "limit", "10", "include", "total");
    // A day more, and the oldest events would expire, which no cursor can prevent.
    world.server().clock().advance(Duration.ofDays(14));
    try {
      ApiReply second =
          world.api().get(PageChecker.withLimit(first.link("next").orElseThrow(), 15));
      ApiReply afresh = world.get(route, parameter, relativeToNow, "include", "total");

      assertThat(second.column("id")).isEqualTo(rows.subList(10, 25));
      assertThat(second.header("X-Result-Count")).isEqualTo(first.header("X-Result-Count"));
      assertThat(world.api().follow(second, "previous").rows()).isEqualTo(first.rows());
      assertThat(afresh.header("X-Result-Count")).isNotEqualTo(first.header("X-Result-Count"));
    } finally {
      world.server().clock().set(GeneratedProject.NOW);
    }
  }

  private void assertMismatched(String route, String cursor, String... change) {
    String[] query = ObjectArrays.concat(new String[] {"after", cursor}, change, String.class);
    cases.check(() -> world.get(route, query).problem(400, "mismatched_cursor"), route, change);
  }

  private String cursor(String route) {
    return cursorOf(world.get(route));
  }

  private static String cursorOf(ApiReply page) {
    return page.link("next").orElseThrow().replaceFirst(".*[?&]after=([^&]*).*", "$1");
  }
}
