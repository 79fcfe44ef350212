package dev.stackroll.acceptance.searching;

import dev.stackroll.acceptance.searching.SearchOracle.Rollup;
import dev.stackroll.acceptance.support.ApiReply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A test that compares the server's answers about the shared world with the oracle's. */
@ExtendWith(GeneratedProject.Shared.class)
abstract class AgainstOracle {
  static final int MAX_LIMIT = 1_000;

  @RegisterExtension final CaseRunner cases = new CaseRunner();

  GeneratedProject world;
  SearchOracle oracle;
  SeededChoices dice;
  FilterGenerator filters;

  @BeforeEach
  void enter(GeneratedProject shared, TestInfo test) {
    world = shared;
    oracle = shared.oracle();
    dice = new SeededChoices(test.getDisplayName());
    filters = FilterGenerator.ofEvents(shared, dice);
  }

  OracleTimeRange anyTime() {
    return dice.percent(40) ? OracleTimeRange.ALL : OracleTimeRange.random(world.events(), dice);
  }

  ApiReply list(String route, OracleFilter filter, OracleTimeRange time, String sort, int limit) {
    return world.get(route, filter, time, "sort", sort, "limit", "" + limit, "include", "total");
  }

  /** Every row of the ranking, in one page. */
  void checkRanking(OracleFilter filter) {
    checkRanking(filter, OracleTimeRange.ALL, dice.pick(SearchOracle.RANKINGS), MAX_LIMIT);
  }

  void checkRanking(OracleFilter filter, OracleTimeRange time, String sort, int limit) {
    PageChecker<Rollup> paging = ranking(filter, time, sort);
    cases.check(
        () -> paging.assertFirstPage(list("stack-rollups", filter, time, sort, limit), limit),
        filter.text(),
        time.text(),
        sort,
        limit);
  }

  /** Pages through a whole list and back, in about so many pages each way. */
  void checkPages(
      String route,
      OracleFilter filter,
      OracleTimeRange time,
      String sort,
      PageChecker<?> paging,
      int pages) {
    int limit = limitFor(paging.expected(), pages);
    int back = limitFor(paging.expected(), pages);
    cases.check(
        () -> paging.assertThereAndBack(list(route, filter, time, sort, limit), limit, back),
        route,
        filter.text(),
        time.text(),
        sort,
        limit,
        back);
  }

  PageChecker<Rollup> ranking(OracleFilter filter, OracleTimeRange time, String sort) {
    return new PageChecker<>(world.api(), Rollup::read, oracle.ranking(filter, time, sort));
  }

  private int limitFor(List<?> rows, int pages) {
    int even = rows.size() / pages;
    return Math.min(MAX_LIMIT, Math.max(1, even + dice.below(even / 2 + 1)));
  }
}
