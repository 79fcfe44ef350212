package dev.stackroll.analytics.journeys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.model.query.ImpactResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Simulates a shop, whose sessions go from the home page through products to the checkout. */
class ConversionComparisonTest {
  private static final int SHOPS = 100;
  private static final int SESSIONS = 3_000;
  private static final int STACKS = 8;

  /** Ways for a harmless error to fall, which each mislead a simpler comparison. */
  enum ErrorPlacement {
    ON_ANY_VIEW,
    ON_ONE_VIEW_OF_A_SESSION,
    AT_THE_CHECKOUT,
    MOSTLY_AT_HOME,
    ON_THE_SAME_VISITORS,
    ON_ANY_VIEW_WHILE_BUYERS_HURRY
  }

  @ParameterizedTest
  @EnumSource(ErrorPlacement.class)
  void harmlessErrorsAreCalledHarmfulNoMoreOftenThanStated(ErrorPlacement placement) {
    long alarms =
        IntStream.range(0, SHOPS)
            .filter(
                seed -> verdicts(shop(seed, placement, 1)).contains(ImpactResult.Verdict.HARMFUL))
            .count();
    assertThat(alarms).isLessThanOrEqualTo(Math.round(SHOPS * (1 - ImpactResult.CONFIDENCE)));
  }

  @Test
  void errorsThatStopTheCheckoutAreFound() {
    assertThat(verdicts(shop(1, ErrorPlacement.AT_THE_CHECKOUT, 0)))
        .hasSize(STACKS)
        .containsOnly(ImpactResult.Verdict.HARMFUL);
  }

  @Test
  void theSameSessionsGiveTheSameFiguresToTheLastDigit() {
    SessionTable table = shop(1, ErrorPlacement.ON_ANY_VIEW, 1);
    var comparison = new ConversionComparison(table, run());
    StackEncounters stack = table.byStack.get("stack0");

    assertThat(IntStream.range(0, 50).mapToObj(again -> comparison.of(stack)).distinct())
        .hasSize(1);
  }

  /** From table II of Newcombe (1998), Statistics in Medicine 17:873, method 10. */
  @ParameterizedTest
  @CsvSource({
    "56,70,48,80,0.0524,0.3339",
    "9,10,3,10,0.1705,0.8090",
    "5,56,0,29,-0.0381,0.1926",
    "0,10,0,20,-0.1611,0.2775",
    "10,10,0,20,0.6791,1"
  })
  void intervalsAreThePublishedOnes(
      double some, double of, double others, double ofOthers, double low, double high) {
    var first = new Proportion(some / of, of);
    var second = new Proportion(others / ofOthers, ofOthers);
    assertThat(first.endOfDifference(second, -1.959964)).isCloseTo(low, within(1e-4));
    assertThat(first.endOfDifference(second, 1.959964)).isCloseTo(high, within(1e-4));
  }

  private static List<ImpactResult.Verdict> verdicts(SessionTable table) {
    var comparison = new ConversionComparison(table, run());
    return table.byStack.values().stream().map(stack -> comparison.of(stack).verdict()).toList();
  }

  /** An error multiplies the chance of a purchase by the effect. */
  private static SessionTable shop(int seed, ErrorPlacement placement, double effect) {
    var random = new SplittableRandom(seed);
    var table = new SessionTable(run());
    int sessionsEach = placement == ErrorPlacement.ON_THE_SAME_VISITORS ? 10 : 1;
    for (int visitor = 1; visitor <= SESSIONS / sessionsEach; visitor++) {
      boolean buys = random.nextBoolean();
      int ownStack = random.nextInt(STACKS);
      for (int session = 1; session <= sessionsEach; session++) {
        List<String> pages =
            placement == ErrorPlacement.ON_ANY_VIEW_WHILE_BUYERS_HURRY
                ? Collections.nCopies(random.nextInt(1, buys ? 3 : 9), "/checkout")
                : pages(random);
        List<Integer> chosenViews = random.ints(STACKS, 0, pages.size()).boxed().toList();
        boolean met = false;
        for (int view = 0; view < pages.size(); view++) {
          table.onEvent(event(visitor, session, 1 << SessionTable.PAGEVIEW, pages.get(view), null));
          for (int stack = 0; stack < STACKS; stack++) {
            double chance =
                switch (placement) {
                  case ON_ANY_VIEW, ON_ANY_VIEW_WHILE_BUYERS_HURRY -> 0.05;
                  case ON_ONE_VIEW_OF_A_SESSION -> chosenViews.get(stack) == view ? 0.3 : 0;
                  case AT_THE_CHECKOUT -> pages.get(view).equals("/checkout") ? 0.1 : 0;
                  case MOSTLY_AT_HOME -> view == 0 ? 0.3 : 0.01;
                  case ON_THE_SAME_VISITORS -> stack == ownStack && view == 0 ? 1 : 0;
                };
            if (random.nextDouble() < chance) {
              met = true;
              table.onEvent(event(visitor, session, 0, null, "stack" + stack));
            }
          }
        }
        if (buys && pages.contains("/checkout") && (!met || random.nextDouble() < effect)) {
          table.onEvent(event(visitor, session, 1 << SessionTable.GOAL, null, null));
        }
      }
      table.onEndOfVisitor();
    }
    return table;
  }

  private static List<String> pages(RandomGenerator random) {
    List<String> pages = new ArrayList<>(List.of("/"));
    while (random.nextInt(3) > 0) {
      pages.add("/product/" + random.nextInt(5));
    }
    if (pages.size() > 1 && random.nextBoolean()) {
      pages.add("/checkout");
    }
    return pages;
  }

  private static JourneyEvent event(
      long visitor, long session, long choices, String page, String stack) {
    return new JourneyEvent(visitor, session, 0, 0, choices, Arrays.asList(page, stack));
  }

  private static QueryBudget run() {
    return new QueryBudget(null, Duration.ofMinutes(1), new AtomicLong());
  }
}
