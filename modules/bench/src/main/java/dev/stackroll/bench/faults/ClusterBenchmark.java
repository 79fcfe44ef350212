package dev.stackroll.bench.faults;

import com.google.common.collect.Multimaps;
import dev.stackroll.bench.Benchmark;
import dev.stackroll.bench.BenchmarkReport;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Twenty changes to a cluster under load. Nothing may be lost or doubled, and work must move
 * quickly.
 */
public final class ClusterBenchmark implements Benchmark {
  private static final int ROUNDS = Integer.getInteger("stackroll.cluster.rounds", 2);
  private static final int TARGET_SECONDS = 15;

  /** Long enough for Hazelcast to drop the member in some freezes, and not in others. */
  private static final Duration LONGEST_SLEEP = Duration.ofSeconds(20);

  @Override
  public String name() {
    return "cluster";
  }

  @Override
  public List<String> parts() {
    return List.of("changes");
  }

  @Override
  public void run(String part, BenchmarkReport report) throws Exception {
    long seed = FaultRun.seed();
    List<ClusterRun.Step> steps =
        Collections.nCopies(ROUNDS, ClusterRun.ROUND).stream().flatMap(List::stream).toList();
    ClusterRun.Result result = ClusterRun.run(seed, steps, Integer.MAX_VALUE, LONGEST_SLEEP);
    report.line(
        "%nSeed %d: %d changes and %,d acknowledged events",
        seed, steps.size(), result.acknowledged());
    report.table("Change", "Times", "Longest until ownership had moved", "Longest wait of a post");
    Multimaps.index(result.moves(), ClusterRun.Move::what)
        .asMap()
        .forEach(
            (what, moves) ->
                report.line(
                    "| %s | %d | %.1f s | %.1f s |",
                    what,
                    moves.size(),
                    longest(moves, ClusterRun.Move::moved),
                    longest(moves, ClusterRun.Move::acknowledged)));
    FaultsBenchmark.reportAudit(result.audit(), report);
    report.atMost(
        "Seconds until ownership had moved",
        longest(result.moves(), ClusterRun.Move::moved),
        TARGET_SECONDS);
    report.atMost(
        "Seconds that a post waited",
        longest(result.moves(), ClusterRun.Move::acknowledged),
        TARGET_SECONDS);
  }

  private static double longest(
      Collection<ClusterRun.Move> moves, Function<ClusterRun.Move, Duration> time) {
    return moves.stream().map(time).mapToLong(Duration::toMillis).max().orElseThrow() / 1e3;
  }
}
