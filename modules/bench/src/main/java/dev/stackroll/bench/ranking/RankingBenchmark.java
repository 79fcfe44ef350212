package dev.stackroll.bench.ranking;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.Benchmark;
import dev.stackroll.bench.Report;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Runs the contest on three data sets, each in a fresh server on the same node. */
public final class RankingBenchmark implements Benchmark {
  /** The large set has few rounds, since join-first takes seconds on it. */
  record Part(
      String name,
      DataSet data,
      double timesJoinFirst,
      int warmUpSeconds,
      int rounds,
      int caseRounds) {}

  private static final List<Part> PARTS =
      List.of(
          new Part("small", new DataSet(5_000, 15_000, 2_000), 3, 12, 60, 15),
          new Part("wide", new DataSet(25_000, 25_000, 5_000), 3, 2, 31, 15),
          new Part("large", new DataSet(25_000, 1_000_000, 100_000), 12, 2, 9, 3));

  @Override
  public String name() {
    return "ranking";
  }

  @Override
  public List<String> parts() {
    return PARTS.stream().map(Part::name).toList();
  }

  @Override
  public void run(String partName, Report report) throws IOException, InterruptedException {
    Part part = PARTS.get(parts().indexOf(partName));
    report.line("%n%,d stacks, %,d events", part.data().stacks(), part.data().events());
    try (var server = new BenchServer(Map.of())) {
      new Contest(part, server, part.data().load(server).id(), report).run();
    }
  }
}
