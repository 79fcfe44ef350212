package dev.stackroll.bench.ranking;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.Benchmark;
import dev.stackroll.bench.BenchmarkReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the contest on three data sets, and then the growth to 10M, each in fresh servers. */
public final class RankingBenchmark implements Benchmark {
  /** The large set has few rounds, since join-first takes seconds on it. */
  record Part(
      String name,
      RankingDataSet data,
      double timesJoinFirst,
      int warmUpSeconds,
      int rounds,
      int caseRounds) {}

  private static final String GROWTH = "growth";
  private static final List<Part> PARTS =
      List.of(
          new Part("small", new RankingDataSet(5_000, 15_000, 2_000), 3, 12, 60, 15),
          new Part("wide", new RankingDataSet(25_000, 25_000, 5_000), 3, 2, 31, 15),
          new Part("large", RankingDataSet.LARGE, 20, 2, 9, 3));

  @Override
  public String name() {
    return "ranking";
  }

  @Override
  public List<String> parts() {
    return Stream.concat(PARTS.stream().map(Part::name), Stream.of(GROWTH)).toList();
  }

  @Override
  public void run(String partName, BenchmarkReport report)
      throws IOException, InterruptedException {
    if (partName.equals(GROWTH)) {
      new GrowthContest(report).run();
      return;
    }
    Part part = PARTS.get(parts().indexOf(partName));

    try (var server = new BenchServer(Map.of())) {
      new RankingContest(part, server, DataSetLoader.load(part.data(), server), report).run();
    }
  }
}
