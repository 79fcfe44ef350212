package dev.stackroll.analytics.query.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.NamedGoals;
import dev.stackroll.model.Problem;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FormulaParserTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aDamagedKeyGivesAMetricOrAClearRefusal() {
    var parser =
        new FormulaParser(
            new MetricKeyParser("pageview", DimensionFilter.always(), Set.of(), NamedGoals.NONE),
            FilterRules.DEFAULT);
    List<String> keys =
        List.of(
            "percent(div(where(p99.9:ms@load, \"country:DE\", 'page:\\'a\\''), -1e3))",
            "moving_avg(rate(distinct:dimensions.plan,60),7)",
            "histogram(ms@load,0,1.5,Infinity)");
    List<String> pieces =
        List.of("(", ")", ",", "\"", "'", "\\", ":", "@", "$", " ", "\0", "9", "NaN", "lag(", "");
    int read = 0;
    for (int round = 0; round < 20_000; round++) {
      var key = new StringBuilder(keys.get(round % keys.size()));
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(key.length());
        key.replace(at, at + random.nextInt(3), pieces.get(random.nextInt(pieces.size())));
      }
      try {
        FormulaParser.expand(key.toString()).forEach(parser::parse);
        read++;
      } catch (Problem refusal) {
        assertThat(refusal.code())
            .as("%s", key)
            .isIn(Problem.Code.INVALID_REQUEST, Problem.Code.INVALID_FILTER);
      }
    }
    assertThat(read).isBetween(5_000, 15_000);
  }
}
