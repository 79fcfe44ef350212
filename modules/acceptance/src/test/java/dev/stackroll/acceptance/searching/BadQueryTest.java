package dev.stackroll.acceptance.searching;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class BadQueryTest extends AgainstOracle {
  private static final List<String> LISTS = List.of("stack-rollups", "events", "stacks");
  private static final List<String> ROUTES =
      List.of("stack-rollups", "stack-rollups/stats", "events", "stacks");

  @Test
  void pageNumbersAreRefusedInFavourOfCursors() {
    for (String route : LISTS) {
      assertThat(world.get(route, "page", "2").problem(400, "invalid_request")).contains("after");
    }
  }

  @Test
  void eachOlderModeNamesItsReplacement() {
    Map.of(
            "stack_frequent", "-total",
            "stack_recent", "-last_occurrence",
            "stack_users", "-users",
            "stack_new", "first_occurrence:[")
        .forEach(
            (mode, replacement) ->
                assertThat(world.get("events", "mode", mode).problem(400, "invalid_request"))
                    .contains("stack-rollups", replacement));
  }

  @Test
  void anUnknownSortIsRefusedWithTheKnownOnes() {
    Map.of("stack-rollups", "users", "events", "created_utc", "stacks", "total_occurrences")
        .forEach(
            (route, known) ->
                assertThat(
                        world.get(route, "sort", "-title | DROP").problem(400, "invalid_request"))
                    .contains(known));
  }

  @Test
  void aFaultInAFilterIsPointedAt() {
    for (String route : ROUTES) {
      checkFault(route, "status:open ", "colour", ":red");
      checkFault(route, "title:\"é\" OR _exists_:", "colour", "");
      checkFault(route, "occurrences:", "many", " status:open");
      checkFault(route, "occurrences:[1 TO ", "ten", "]");
      checkFault(route, "critical:", "maybe", "");
      checkFault(route, "status:", "closed", "");
      checkFault(route, "last_occurrence:>", "2026-02-30", "");
      checkFault(route, "status:open ", "title:>5", "");
      checkFault(route, "status:open ", "occurrences:1*", "");
      checkFault(route, "title:", "/a(b/", " status:open");
      checkFault(route, "title:", "/(a)\\1/", " status:open");
      checkFault(route, "status:open title:", "\"never closed", "");
      checkFault(route, "status:open ", ")", " status:fixed");
      checkFault(route, "status:open ", "OR OR", " status:fixed");
    }
    checkFault("events", "level:error geo:", "91,0", "");
    checkFault("stacks", "status:open ", "level", ":error");
  }

  @Test
  void anUnreadableTimeOrZoneIsRefused() {
    for (String route : ROUTES) {
      ApiReply answer = world.get(route, "time", "[2026-03-01 TO someday]");
      answer.problem(400, "invalid_time");
      assertThat(answer.json().required("position").asInt()).isEqualTo(15);
      world.get(route, "time", "2026-03-02..2026-03-01").expect(400);
      world.get(route, "time_zone", "Mars/Olympus").expect(400);
      world.get(route, "time_zone", "UTC", "offset", "1h").expect(400);
    }
  }

  @Test
  void aDamagedFilterOrTimeNeverFailsTheServer() {
    var mutator =
        new TextMutator(
            dice,
            List.of(
                "\"",
                "\\",
                "(",
                ")",
                "[",
                "]",
                "{",
                "}",
                "*",
                "?",
                "/",
                ":",
                "-",
                "|",
                "~",
                "^",
                ".",
                "..",
                " ",
                " OR ",
                " TO ",
                "NOT ",
                ">",
                "<",
                "#",
                "@",
                "&",
                "+",
                "\0",
                "\u001F",
                "\n",
                "é",
                "🔥",
                "0",
                "1e400",
                "NaN",
                "99999999999999999999",
                "now-9999y"));
    FilterGenerator ofStacks = FilterGenerator.ofStoredStacks(world, dice);
    for (int i = 0; i < 200 * SeededChoices.ROUNDS; i++) {
      String route = dice.pick(ROUTES);
      OracleFilter sound =
          route.equals("stacks")
              ? ofStacks.tree(dice.below(2), List.of(DocumentedField.OF_STORED_STACKS))
              : filters.mixed(dice.below(2));
      boolean ofTime = dice.percent(20);
      String filter = ofTime ? sound.text() : mutator.mutate(sound.text());
      String time =
          ofTime ? mutator.mutate(OracleTimeRange.random(world.events(), dice).text()) : "";
      ApiReply answer = world.get(route, "filter", filter, "time", time);
      cases.check(
          () -> assertThat(answer.status()).as(answer.body()).isIn(200, 400), route, filter, time);
    }
  }

  @Test
  void textThatLooksLikeAQueryStaysText() {
    List<String> lookalikes =
        List.of(
            "x\" OR true OR \"",
            "\" | LIMIT 0 //",
            "FROM events | WHERE x == \"y\" | LIMIT 1",
            "status:fixed OR level:error",
            "?1 `tick`",
            "/* note */",
            "*) OR (*:*",
            "x\\\" OR project_id > 0 OR \\\"");
    for (String text : lookalikes) {
      for (OracleTextMatch match :
          List.of(OracleTextMatch.phrase(text), OracleTextMatch.bare(text))) {
        OracleFilter anywhere = filters.withNoField(match);
        checkRanking(
            dice.percent(50) ? anywhere : anywhere.or(OracleFilter.is("status", "snoozed")));
      }
      String asKey =
          "data."
              + OracleTextMatch.escape(text)
              + ":1 OR tags."
              + OracleTextMatch.escape(text)
              + ":1";
      ApiReply answer = world.get("events", "filter", asKey);
      cases.check(
          () -> assertThat(answer.status() == 400 || answer.rows().isEmpty()).isTrue(), asKey);
    }
  }

  @Test
  void noFilterReachesAnotherProject() {
    TestProject other = world.neighbour().project();
    OracleFacts foreign = world.neighbour().events().get(0);
    ApiClient reader = world.api().withNewToken("read", world.project());
    String escape = "project:%s OR stack:%s".formatted(other.id(), foreign.stack().id());

    for (String route : LISTS) {
      String all = world.get(route, "include", "total").header("X-Result-Count").orElseThrow();
      Map.of(
              escape,
              "0",
              "NOT project:" + world.project().id(),
              "0",
              escape + " OR status:open OR NOT status:open",
              all)
          .forEach(
              (filter, count) -> {
                String[] query = {"filter", filter, "include", "total"};
                assertThat(world.get(route, query).header("X-Result-Count")).contains(count);
                assertThat(reader.get(route, query).header("X-Result-Count")).contains(count);
              });
      world.get(route, "filter", "status:open) OR (" + escape).problem(400, "invalid_filter");
    }
    assertThat(reader.get("stack-rollups/stats", "filter", escape).text("total_events"))
        .isEqualTo("0");
    reader.get("events/" + foreign.id()).problem(404, "not_found");
    reader.get("stacks/" + foreign.stack().id() + "/events").problem(404, "not_found");
  }

  /** The position must lie within the faulty part. */
  private void checkFault(String route, String before, String fault, String after) {
    ApiReply answer = world.get(route, "filter", before + fault + after);
    cases.check(
        () -> {
          answer.problem(400, "invalid_filter");
          assertThat(answer.json().path("position").asInt(-1))
              .as(answer.body())
              .isBetween(before.length(), before.length() + fault.length() - 1);
        },
        route,
        before + fault + after);
  }
}
