package dev.stackroll.bench.ranking;

import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.StackRollup;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Races the product against the baselines on one loaded data set. */
final class RankingContest {
  private static final int LIMIT = 25;
  private static final int DEEP_PAGE = 100;

  private static final String FIRST = "Stackroll, page 1";
  private static final String DEEP = "Stackroll, page 100";
  private static final String HTTP = "Stackroll, page 1 over HTTP";
  private static final String JOIN_FIRST = "Join-first, page 1";
  private static final String TERMS_FIRST = "Terms, page 1";
  private static final String TERMS_DEEP = "Terms, page 100";
  private static final String STATS = "Stackroll, stats";
  private static final String JOIN_FIRST_STATS = "Join-first, stats";

  private final RankingBenchmark.Part part;
  private final BenchmarkReport report;
  private final StackrollReads stackrollReads;
  private final JoinFirstBaseline joinFirst;
  private final TermsBaseline terms;

  RankingContest(
      RankingBenchmark.Part part, BenchServer server, long projectId, BenchmarkReport report) {
    this.part = part;
    this.report = report;
    var stacks = new Stacks(server.database());
    stackrollReads = new StackrollReads(server.stackroll(), projectId, RankingDataSet.RANGE);
    joinFirst = new JoinFirstBaseline(server.elasticsearch(), stacks, projectId);
    terms = new TermsBaseline(server.elasticsearch(), stacks, projectId);
  }

  void run() {
    Map<String, Timing> timings = raceByTotal();
    report.timings(
        "%,d stacks, %,d events".formatted(part.data().stacks(), part.data().events()), timings);
    double worst = raceCases();

    report.targets();
    if (timings.containsKey(TERMS_FIRST)) {
      report.atLeast("Times faster than terms, page 1", ratio(timings, TERMS_FIRST, FIRST), 2.7);
      report.atLeast("Times faster than terms, page 100", ratio(timings, TERMS_DEEP, DEEP), 5.8);
    }
    report.atLeast(
        "Times faster than join-first", ratio(timings, JOIN_FIRST, FIRST), part.timesJoinFirst());
    if (part.data().equals(RankingDataSet.LARGE)) {
      report.atLeast(
          "Stats, times faster than join-first",
          ratio(timings, JOIN_FIRST_STATS, STATS),
          part.timesJoinFirst());
    }
    report.atMost("Page 100 over page 1", ratio(timings, DEEP, FIRST), 1.15);
    report.atMost("Slowest sort or filter over join-first", worst, 1.25);
    report.atMost("HTTP over the query verticle", ratio(timings, HTTP, FIRST), 1.4);
  }

  private Map<String, Timing> raceByTotal() {
    String deep = stackrollReads.cursorOfPage(DEEP_PAGE, LIMIT);
    int skip = (DEEP_PAGE - 1) * LIMIT;
    var race = new InterleavedTiming();
    race.add(FIRST, () -> stackrollReads.page(RankingCase.BY_TOTAL, LIMIT, null));
    race.add(DEEP, () -> stackrollReads.page(RankingCase.BY_TOTAL, LIMIT, deep));
    race.add(HTTP, () -> stackrollReads.overHttp(LIMIT));
    race.add(JOIN_FIRST, () -> joinFirst.firstPage(RankingCase.BY_TOTAL, LIMIT));
    if (part.data().stacks() <= TermsBaseline.MAX_STACKS) {
      requireSame(
          "page 100",
          stackrollReads.page(RankingCase.BY_TOTAL, LIMIT, deep),
          terms.page(skip, LIMIT));
      race.add(TERMS_FIRST, () -> terms.page(0, LIMIT));
      race.add(TERMS_DEEP, () -> terms.page(skip, LIMIT));
    }
    race.add(STATS, stackrollReads::stats);
    race.add(JOIN_FIRST_STATS, joinFirst::stats);
    race.warmUp(Duration.ofSeconds(part.warmUpSeconds()));
    return race.run(part.rounds());
  }

  /** Gives the largest ratio of the product's time to join-first's. */
  private double raceCases() {
    report.table("Sort or filter", "Median ms", "p95 ms", "Join-first median ms", "Ratio");
    double worst = 0;
    for (RankingCase each : RankingCase.all()) {
      // The comparison is this case's warm-up too.
      requireSame(
          each.name(), stackrollReads.page(each, LIMIT, null), joinFirst.firstPage(each, LIMIT));
      var race = new InterleavedTiming();
      race.add(FIRST, () -> stackrollReads.page(each, LIMIT, null));
      race.add(JOIN_FIRST, () -> joinFirst.firstPage(each, LIMIT));
      Map<String, Timing> timings = race.run(part.caseRounds());
      Timing own = requireNonNull(timings.get(FIRST));
      double ratio = ratio(timings, FIRST, JOIN_FIRST);
      report.line(
          "| %s | %.1f | %.1f | %.1f | %.2f |",
          each.name(), own.median(), own.p95(), own.median() / ratio, ratio);
      worst = Math.max(worst, ratio);
    }
    return worst;
  }

  private static void requireSame(
      String name, Future<Page<StackRollup>> own, Future<List<Stack>> baseline) {
    if (!own.await().rows().stream().map(StackRollup::stack).toList().equals(baseline.await())) {
      throw new IllegalStateException("The product and a baseline rank differently: " + name);
    }
  }

  static double ratio(Map<String, Timing> timings, String one, String other) {
    return requireNonNull(timings.get(one)).median() / requireNonNull(timings.get(other)).median();
  }
}
