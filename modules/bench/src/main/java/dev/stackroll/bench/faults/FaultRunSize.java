package dev.stackroll.bench.faults;

import dev.stackroll.local.LocalElasticsearch;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/**
 * The size of a run.
 *
 * @param rushPosts how many posts go at full pace from just before each fault
 * @param engineOptions for the JVM of Elasticsearch
 */
record FaultRunSize(
    Function<Random, List<FaultKind>> faults, int rushPosts, List<String> engineOptions) {
  static final FaultRunSize LONG =
      new FaultRunSize(FaultKind::hundred, Integer.MAX_VALUE, List.of());

  /**
   * Each fault begins under the same load as in the long run. The clients slow down some seconds
   * later, since most of the time would otherwise go to working off backlogs.
   */
  static final FaultRunSize SHORT =
      new FaultRunSize(FaultKind::eachOnce, 100, LocalElasticsearch.SHORT_LIVED);
}
