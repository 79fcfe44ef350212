package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.CaseRunner.assertSameRows;
import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static dev.stackroll.acceptance.searching.OracleFilter.is;
import static dev.stackroll.acceptance.searching.SearchOracle.RANKINGS;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.searching.SearchOracle.Rollup;
import dev.stackroll.acceptance.support.ApiReply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class RankingTest extends AgainstOracle {
  @Test
  void theWorldHasEveryStatusAndTiesInEveryMetric() {
    List<Rollup> rows = oracle.ranking(NONE, OracleTimeRange.ALL, "-total");

    assertThat(rows)
        .extracting(Rollup::status)
        .contains("open", "fixed", "regressed", "snoozed", "ignored", "discarded");
    assertThat(rows.stream().map(Rollup::total).distinct()).hasSizeLessThan(rows.size() / 3);
    assertThat(rows.stream().map(Rollup::users).distinct()).hasSizeLessThan(rows.size() / 3);
    assertThat(rows.stream().map(Rollup::first).distinct()).hasSizeLessThan(rows.size() / 2);
    assertThat(rows.stream().map(Rollup::last).distinct()).hasSizeLessThan(rows.size() * 3 / 4);
  }

  @Test
  void byDefaultTheTenLargestTotalsComeFirst() {
    ApiReply page = world.get("stack-rollups");

    assertThat(page.rows().stream().map(Rollup::read))
        .isEqualTo(oracle.ranking(NONE, OracleTimeRange.ALL, "-total").subList(0, 10));
    assertThat(page.header("X-Result-Count")).isEmpty();
  }

  @Test
  void everySortPagesToTheEndAndBack() {
    RANKINGS.forEach(sort -> checkPages(NONE, OracleTimeRange.ALL, sort, 5));
  }

  @Test
  void generatedFiltersPageToTheEndAndBack() {
    for (int i = 0; i < 16 * SeededChoices.ROUNDS; i++) {
      checkPages(filters.mixed(1 + dice.below(3)), anyTime(), RANKINGS.get(i % 8), 3);
    }
  }

  @Test
  void generatedFiltersGiveTheRightFirstPageAtAnyLimit() {
    for (int i = 0; i < 64 * SeededChoices.ROUNDS; i++) {
      int limit = dice.pick(List.of(1, 3, 10, 25, 64, 200, MAX_LIMIT));
      checkRanking(filters.mixed(1 + dice.below(4)), anyTime(), RANKINGS.get(i % 8), limit);
    }
  }

  /** With no event field in the filter, whole hours and days come from rollup rows. */
  @Test
  void rangesThatCutThroughHoursAndDaysCountEachEventOnce() {
    for (int i = 0; i < 24 * SeededChoices.ROUNDS; i++) {
      OracleFilter filter = i % 3 == 0 ? filters.tree(1, List.of(DocumentedField.OF_STACKS)) : NONE;
      checkPages(filter, OracleTimeRange.cutting(world.events(), dice), RANKINGS.get(i % 8), 2);
    }
  }

  @Test
  void filtersOnEnvironmentLevelReleaseAndTypeCountEachEventOnce() {
    for (int i = 0; i < 32 * SeededChoices.ROUNDS; i++) {
      OracleTimeRange time =
          dice.percent(70) ? OracleTimeRange.cutting(world.events(), dice) : anyTime();
      checkPages(filters.ofFacets(dice.below(3)), time, RANKINGS.get(i % 8), 2);
    }
  }

  @Test
  void aStackBeginsAnewInEachEnvironmentThatTheFilterNames() {
    for (int i = 0; i < 24 * SeededChoices.ROUNDS; i++) {
      checkRanking(filters.ofStartsInEnvironments());
    }
  }

  /** The server answers a page alone with less work than a page with a count. */
  @Test
  void pagesAreTheSameWithoutACount() {
    for (int i = 0; i < 16 * SeededChoices.ROUNDS; i++) {
      OracleFilter filter =
          filters.tree(1, List.of(DocumentedField.OF_STACKS)).and(filters.mixed(1));
      checkUncounted(filter, RANKINGS.get(i % 8), 1 + dice.below(25));
    }
  }

  @Test
  void aStackFilterThatOnlyTheLowestRankedStacksPassFindsThemAll() {
    for (String sort : RANKINGS) {
      List<Rollup> all = oracle.ranking(NONE, OracleTimeRange.ALL, sort);
      OracleFilter lowest = signatureOfOneOf(all.subList(all.size() - 7, all.size()));
      checkPages(lowest, OracleTimeRange.ALL, sort, 2);
      checkUncounted(lowest, sort, 3);
    }
  }

  @Test
  void aStackFilterThatSkipsTheMiddleOfTheRankingLosesNoRow() {
    for (String sort : RANKINGS) {
      List<Rollup> all = oracle.ranking(NONE, OracleTimeRange.ALL, sort);
      List<Rollup> far = Stream.of(0, 1, 63, 64, 200, all.size() - 1).map(all::get).toList();
      checkUncounted(signatureOfOneOf(far), sort, 3);
    }
  }

  @Test
  void theExamplesOfTheManualMeanWhatItSays() {
    checkRanking(is("status", "fixed").or(is("level", "error")));
    checkRanking(
        is("first_release", "2.0.0")
            .and(is("environment", "production"))
            .and(is("status", "ignored").not("-")));
  }

  @Test
  void aRebornStackStartsFromNothing() {
    OracleFacts reborn = world.stacks().get(world.stacks().size() - 1);
    OracleFilter sameSignature = is("signature", reborn.text("signature"));

    assertThat(oracle.matching(sameSignature, OracleTimeRange.ALL)).hasSize(3);
    assertThat(world.history().deletedEvents()).noneMatch(e -> e.stack().id().equals(reborn.id()));
    checkRanking(sameSignature);
  }

  @Test
  void aRankingOverAllProjectsCountsEachProjectsUsersApart() {
    var neighbour = new SearchOracle(world.neighbour().events(), world.neighbour().stacks());
    List<Rollup> expected =
        Stream.of(oracle, neighbour)
            .flatMap(project -> project.ranking(NONE, OracleTimeRange.ALL, "-total").stream())
            .sorted(comparing(Rollup::total).reversed().thenComparing(Rollup::id))
            .toList();

    ApiReply both =
        world
            .api()
            .withNewToken("read", world.project(), world.neighbour().project())
            .get("stack-rollups", "limit", "1000");

    assertSameRows("The ranking", both.rows().stream().map(Rollup::read).toList(), expected);
  }

  private void checkPages(OracleFilter filter, OracleTimeRange time, String sort, int pages) {
    checkPages("stack-rollups", filter, time, sort, ranking(filter, time, sort), pages);
  }

  /** The first two pages, and the first again by way of {@code previous}. */
  private void checkUncounted(OracleFilter filter, String sort, int limit) {
    List<Rollup> all = oracle.ranking(filter, OracleTimeRange.ALL, sort);
    List<Rollup> first = all.stream().limit(limit).toList();
    cases.check(
        () -> {
          ApiReply page =
              world.get(
                  "stack-rollups", filter, OracleTimeRange.ALL, "sort", sort, "limit", "" + limit);
          assertSameRows("Page 1", rollups(page), first);
          assertThat(page.link("next").isPresent()).isEqualTo(all.size() > limit);
          if (all.size() > limit) {
            ApiReply next = world.api().follow(page, "next");
            assertSameRows("Page 2", rollups(next), all.stream().skip(limit).limit(limit).toList());
            assertThat(next.link("next").isPresent()).isEqualTo(all.size() > 2 * limit);
            assertSameRows("Page 1 again", rollups(world.api().follow(next, "previous")), first);
          }
        },
        filter.text(),
        sort,
        limit);
  }

  private static List<Rollup> rollups(ApiReply page) {
    return page.rows().stream().map(Rollup::read).toList();
  }

  private OracleFilter signatureOfOneOf(List<Rollup> rows) {
    List<String> ids = rows.stream().map(Rollup::id).toList();
    List<OracleFacts> stacks =
        world.stacks().stream().filter(stack -> ids.contains(stack.id())).toList();
    return OracleFilter.term(
        stacks.stream().map(s -> s.text("signature")).collect(joining(" OR ", "signature:(", ")")),
        event -> stacks.contains(event.stack()));
  }
}
