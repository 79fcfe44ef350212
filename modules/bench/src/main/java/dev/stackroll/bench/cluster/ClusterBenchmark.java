package dev.stackroll.bench.cluster;

import com.google.common.collect.Multimaps;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.cluster.ClusterRun.Move;
import dev.stackroll.bench.faults.ClientLoad;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Changes a loaded cluster twenty times. Nothing may be lost or doubled, and work must move fast.
 */
public final class ClusterBenchmark {
  private static final int ROUNDS = Integer.getInteger("stackroll.cluster.rounds", 2);
  private static final int TARGET_SECONDS = 15;

  /** This is long enough for Hazelcast to drop the member in some freezes, and not in others. */
  private static final Duration MAX_FREEZE = Duration.ofSeconds(20);

  private ClusterBenchmark() {}

  public static void run(BenchmarkReport report) throws Exception {
    long seed = ClientLoad.seed();
    List<ClusterRun.Step> steps =
        Collections.nCopies(ROUNDS, ClusterRun.ROUND).stream().flatMap(List::stream).toList();
    ClusterRun.Result result = ClusterRun.run(seed, steps, Integer.MAX_VALUE, MAX_FREEZE);
    report.line(
        "%nSeed %d: %d changes and %,d acknowledged events",
        seed, steps.size(), result.acknowledged());
    report.table("Change", "Times", "Longest until ownership had moved", "Longest wait of a post");
    for (var byCause : Multimaps.index(result.moves(), Move::cause).asMap().entrySet()) {
      Collection<Move> moves = byCause.getValue();
      report.line(
          "| %s | %d | %.1f s | %.1f s |",
          byCause.getKey(),
          moves.size(),
          longest(moves, Move::untilMoved),
          longest(moves, Move::untilAcknowledged));
    }
    result.audit().report(report);
    double longestMove = longest(result.moves(), Move::untilMoved);
    report.atMost("Seconds until ownership had moved", longestMove, TARGET_SECONDS);
    double longestPost = longest(result.moves(), Move::untilAcknowledged);
    report.atMost("Seconds that a post waited", longestPost, TARGET_SECONDS);
  }

  private static double longest(Collection<Move> moves, Function<Move, Duration> time) {
    return moves.stream().map(time).mapToLong(Duration::toMillis).max().orElseThrow() / 1e3;
  }
}
