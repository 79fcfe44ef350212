package dev.stackroll.bench.ranking;

import static com.google.common.base.Preconditions.checkState;
import static dev.stackroll.bench.ranking.RankingDataSet.LARGE;
import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.query.selection.StackFigure;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Races the same reads on a data set and on one with ten times the events. */
record GrowthContest(BenchmarkReport report) {
  private static final RankingDataSet TENFOLD =
      new RankingDataSet(LARGE.stacks(), 10 * LARGE.events(), LARGE.users());

  /** Each end cuts through a day and an hour. */
  private static final TimeRange RANGE =
      new TimeRange(
          RankingDataSet.RANGE.start().plus(Duration.parse("PT11H23M17S")),
          RankingDataSet.RANGE.end().minus(Duration.parse("PT11H31M43S")));

  private static final int PAGE_SIZE = 25;
  private static final int ROUNDS = 31;

  void run() throws IOException, InterruptedException {
    try (var smaller = new BenchServer(Map.of());
        var larger = new BenchServer(Map.of())) {
      Map<String, Supplier<Future<?>>> smallerReads = reads(LARGE, smaller);
      Map<String, Supplier<Future<?>>> largerReads = reads(TENFOLD, larger);
      var race = new InterleavedTiming();
      smallerReads.forEach(
          (name, read) -> {
            race.add(name + ", 1M", read);
            race.add(name + ", 10M", requireNonNull(largerReads.get(name)));
          });
      race.warmUp(Duration.ofSeconds(3));
      Map<String, Timing> timings = race.run(ROUNDS);
      report.timings(
          "%,d stacks, in a range that cuts through hours".formatted(TENFOLD.stacks()), timings);
      report.targets();
      for (String name : smallerReads.keySet()) {
        double growth = Timing.ratioOfMedians(timings, name + ", 10M", name + ", 1M");
        report.atMost(name + ", 10M over 1M", growth, 3);
      }
    }
  }

  private static Map<String, Supplier<Future<?>>> reads(RankingDataSet data, BenchServer server)
      throws InterruptedException {
    long projectId = DataSetLoader.load(data, server);
    var stackroll = new StackrollReads(server.stackroll(), projectId, RANGE);
    Map<String, Supplier<Future<?>>> reads = new LinkedHashMap<>();
    for (StackFigure figure :
        List.of(StackFigure.TOTAL, StackFigure.FIRST_OCCURRENCE, StackFigure.LAST_OCCURRENCE)) {
      RankingCase sorted = RankingCase.sorted(figure, true);
      requireSameAsRaw(stackroll, sorted);
      reads.put(sorted.name(), () -> stackroll.page(sorted, PAGE_SIZE, null));
    }
    reads.put("Stats", () -> stackroll.stats(RankingCase.BY_TOTAL));
    return reads;
  }

  /** Every event passes this filter, but only raw events can tell. */
  private static void requireSameAsRaw(StackrollReads stackroll, RankingCase sorted) {
    var raw =
        new RankingCase("raw", sorted.figure(), sorted.descending(), "_exists_:message", "true");
    boolean same = exactFigures(stackroll, sorted).equals(exactFigures(stackroll, raw));
    checkState(same, "Rows and raw events rank differently: %s", sorted.name());
  }

  private static List<?> exactFigures(StackrollReads stackroll, RankingCase query) {
    return stackroll.page(query, PAGE_SIZE, null).await().rows().stream()
        .map(
            row ->
                List.of(row.stack().id(), row.total(), row.firstOccurrence(), row.lastOccurrence()))
        .toList();
  }
}
