package dev.stackroll.bench.ranking;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ranking.RankingContest.Plan;
import java.util.List;

/** Runs the contest on four data sets, and then the growth to 10M, each in fresh servers. */
public final class RankingBenchmark {
  public static final List<String> PARTS = List.of("small", "wide", "dense", "large", "growth");

  static final RankingDataSet SMALL = new RankingDataSet(5_000, 15_000, 2_000);
  private static final RankingDataSet WIDE = new RankingDataSet(25_000, 25_000, 5_000);

  /** This has the events of the large set, in few enough stacks for the terms baseline. */
  private static final RankingDataSet DENSE = new RankingDataSet(5_000, 1_000_000, 100_000);

  private RankingBenchmark() {}

  public static void run(String part, BenchmarkReport report) throws Exception {
    switch (part) {
      case "small" -> RankingContest.run(new Plan(SMALL, 3, 12, 60, 15), report);
      case "wide" -> RankingContest.run(new Plan(WIDE, 3, 2, 31, 15), report);
      // These two have few rounds, since join-first takes seconds on them.
      case "dense" -> RankingContest.run(new Plan(DENSE, 20, 2, 9, 3), report);
      case "large" -> RankingContest.run(new Plan(RankingDataSet.LARGE, 20, 2, 9, 3), report);
      case "growth" -> new GrowthContest(report).run();
      default -> throw new IllegalArgumentException(part);
    }
  }
}
