/** Times a ranked page of stacks against three baselines. Start at {@code RankingBenchmark}. */
package dev.stackroll.bench.ranking;
