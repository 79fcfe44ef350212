package dev.stackroll.server.reads;

import dev.stackroll.server.Answer;
import dev.stackroll.server.reads.Oracle.Rollup;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A test that compares the server's answers about the shared world with the oracle's. */
@ExtendWith(World.Shared.class)
abstract class AgainstOracle {
  static final int MAX_LIMIT = 1_000;

  @RegisterExtension final Cases cases = new Cases();

  World world;
  Oracle oracle;
  Dice dice;
  Filters filters;

  @BeforeEach
  void enter(World shared, TestInfo test) {
    world = shared;
    oracle = shared.oracle();
    dice = new Dice(test.getDisplayName());
    filters = Filters.ofEvents(shared, dice);
  }

  Span anyTime() {
    return dice.percent(40) ? Span.ALL : Span.random(world.events(), dice);
  }

  Answer list(String route, Condition filter, Span time, String sort, int limit) {
    return world.get(route, filter, time, "sort", sort, "limit", "" + limit, "include", "total");
  }

  /** Every row of the ranking, in one page. */
  void checkRanking(Condition filter) {
    checkRanking(filter, Span.ALL, dice.pick(Oracle.RANKINGS), MAX_LIMIT);
  }

  void checkRanking(Condition filter, Span time, String sort, int limit) {
    Paging<Rollup> paging = ranking(filter, time, sort);
    cases.check(
        () -> paging.assertFirstPage(list("stack-rollups", filter, time, sort, limit), limit),
        filter.text(),
        time.text(),
        sort,
        limit);
  }

  /** Pages through a whole list and back, in about so many pages each way. */
  void checkPages(
      String route, Condition filter, Span time, String sort, Paging<?> paging, int pages) {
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

  Paging<Rollup> ranking(Condition filter, Span time, String sort) {
    return new Paging<>(world.api(), Rollup::read, oracle.ranking(filter, time, sort));
  }

  private int limitFor(List<?> rows, int pages) {
    int even = rows.size() / pages;
    return Math.min(MAX_LIMIT, Math.max(1, even + dice.below(even / 2 + 1)));
  }
}
