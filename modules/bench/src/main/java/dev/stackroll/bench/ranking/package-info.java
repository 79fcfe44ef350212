/** Times a ranked page of stacks against two baselines. Start at {@code RankingBenchmark}. */
package dev.stackroll.bench.ranking;
