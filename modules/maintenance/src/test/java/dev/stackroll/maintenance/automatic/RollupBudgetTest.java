package dev.stackroll.maintenance.automatic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.rules.DefinitionShape;
import dev.stackroll.maintenance.automatic.RollupEstimator.Estimate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RollupBudgetTest {
  @Test
  void theSmallestCandidatesGetTheRoomThatIsLeft() {
    var budget = new RollupBudget(1_000, Map.of(26, 400L));

    assertThat(budget.affordable(List.of(sized(450), sized(300), sized(100))))
        .extracting(Estimate::bytes)
        .containsExactly(100L, 300L);
  }

  @Test
  void aProjectHasAtMostTwelveHoweverSmallTheyAre() {
    var budget = new RollupBudget(1_000, Map.of(26, 1L));

    assertThat(budget.affordable(Collections.nCopies(20, sized(1)))).hasSize(11);
  }

  @Test
  void theLargestGoUntilTheOthersFit() {
    Map<Integer, Long> sizes = Map.of(26, 300L, 27, 900L, 28, 200L);

    assertThat(new RollupBudget(1_400, sizes).excess()).isEmpty();
    assertThat(new RollupBudget(1_000, sizes).excess()).containsExactly(27);
    assertThat(new RollupBudget(200, sizes).excess()).containsExactly(27, 26);
  }

  private static Estimate sized(long bytes) {
    return new Estimate(new DefinitionShape(List.of("browser", "os"), List.of()), bytes, 10);
  }
}
