package dev.stackroll.bench.ranking;

import static com.google.common.base.Preconditions.checkState;
import static dev.stackroll.bench.InterleavedTiming.Timing.ratioOfMedians;
import static dev.stackroll.bench.ranking.RankingCase.BY_TOTAL;
import static dev.stackroll.bench.ranking.RankingCase.OPEN;
import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Races the product against the baselines on one loaded data set. */
record RankingContest(
    Plan plan,
    StackrollReads stackroll,
    JoinBaselines joins,
    TermsBaseline terms,
    BenchmarkReport report) {
  /** The speed-up is the target against join-first. The case rounds are for each sort or filter. */
  record Plan(RankingDataSet data, double speedUp, int warmUpSeconds, int rounds, int caseRounds) {}

  private static final int PAGE_SIZE = 25;
  private static final int DEEP_PAGE = 100;

  private static final String PAGE_1 = "Stackroll, page 1";
  private static final String PAGE_100 = "Stackroll, page 100";
  private static final String HTTP = "Stackroll, page 1 over HTTP";
  private static final String JOIN_FIRST = "Join-first, page 1";
  private static final String AGGREGATE_FIRST = "Aggregate-then-join, page 1";
  private static final String FILTERED = "Stackroll, open stacks";
  private static final String FILTERED_TERMS = "Terms, open stacks";
  private static final String FILTERED_STATS = "Stackroll, stats of open stacks";
  private static final String TERMS_1 = "Terms, page 1";
  private static final String TERMS_100 = "Terms, page 100";
  private static final String STATS = "Stackroll, stats";
  private static final String JOIN_FIRST_STATS = "Join-first, stats";

  static void run(Plan plan, BenchmarkReport report) throws Exception {
    try (var server = new BenchServer(Map.of())) {
      long projectId = DataSetLoader.load(plan.data(), server);
      var stacks = new Stacks(server.database());
      var stackroll = new StackrollReads(server.stackroll(), projectId, RankingDataSet.RANGE);
      var joins = new JoinBaselines(server.elasticsearch(), stacks, projectId);
      var terms = new TermsBaseline(server.elasticsearch(), stacks, projectId);
      new RankingContest(plan, stackroll, joins, terms, report).raceAndReport();
    }
  }

  private void raceAndReport() {
    Map<String, Timing> timings = raceByTotal();
    report.timings(
        "%,d stacks, %,d events".formatted(plan.data().stacks(), plan.data().events()), timings);
    double worstRatio = raceCases();

    report.targets();
    if (timings.containsKey(TERMS_1)) {
      // The small set has targets of its own. On any other, Stackroll must not be the slower.
      boolean small = plan.data().equals(RankingBenchmark.SMALL);
      report.atLeast(
          "Times faster than terms, page 1",
          ratioOfMedians(timings, TERMS_1, PAGE_1),
          small ? 2.7 : 1);
      report.atLeast(
          "Times faster than terms, page 100",
          ratioOfMedians(timings, TERMS_100, PAGE_100),
          small ? 5.8 : 1);
      report.atLeast(
          "Times faster than terms, open stacks",
          ratioOfMedians(timings, FILTERED_TERMS, FILTERED),
          small ? 2.8 : 1);
    }
    report.atLeast(
        "Times faster than aggregate-then-join",
        ratioOfMedians(timings, AGGREGATE_FIRST, PAGE_1),
        1);
    report.atLeast(
        "Times faster than join-first",
        ratioOfMedians(timings, JOIN_FIRST, PAGE_1),
        plan.speedUp());
    if (plan.data().equals(RankingDataSet.LARGE)) {
      report.atLeast(
          "Stats, times faster than join-first",
          ratioOfMedians(timings, JOIN_FIRST_STATS, STATS),
          plan.speedUp());
    }
    report.atMost("Stats over a page", ratioOfMedians(timings, STATS, PAGE_1), 1.5);
    report.atMost(
        "Stats over a page, open stacks", ratioOfMedians(timings, FILTERED_STATS, FILTERED), 1.5);
    report.atMost("Page 100 over page 1", ratioOfMedians(timings, PAGE_100, PAGE_1), 1.15);
    report.atMost("Slowest sort or filter over join-first", worstRatio, 1.25);
    report.atMost("HTTP over the query verticle", ratioOfMedians(timings, HTTP, PAGE_1), 1.4);
  }

  private Map<String, Timing> raceByTotal() {
    String cursor = stackroll.cursorOfPage(DEEP_PAGE, PAGE_SIZE);
    var race = new InterleavedTiming();
    race.add(PAGE_1, () -> stackroll.page(BY_TOTAL, PAGE_SIZE, null));
    race.add(PAGE_100, () -> stackroll.page(BY_TOTAL, PAGE_SIZE, cursor));
    race.add(HTTP, () -> stackroll.overHttp(PAGE_SIZE));
    race.add(FILTERED, () -> stackroll.page(OPEN, PAGE_SIZE, null));
    race.add(JOIN_FIRST, () -> joins.joinFirst(BY_TOTAL, PAGE_SIZE));
    requireSame(
        AGGREGATE_FIRST,
        stackroll.page(BY_TOTAL, PAGE_SIZE, null),
        joins.aggregateThenJoin(BY_TOTAL, PAGE_SIZE));
    race.add(AGGREGATE_FIRST, () -> joins.aggregateThenJoin(BY_TOTAL, PAGE_SIZE));
    if (plan.data().stacks() <= TermsBaseline.MAX_STACKS) {
      addTerms(race, cursor);
    }
    race.add(STATS, () -> stackroll.stats(BY_TOTAL));
    race.add(FILTERED_STATS, () -> stackroll.stats(OPEN));
    race.add(JOIN_FIRST_STATS, joins::joinFirstStats);
    race.warmUp(Duration.ofSeconds(plan.warmUpSeconds()));
    return race.run(plan.rounds());
  }

  private void addTerms(InterleavedTiming race, String deepCursor) {
    int skip = (DEEP_PAGE - 1) * PAGE_SIZE;
    Condition all = Condition.always();
    Condition open = Condition.is(StackColumns.STATUS, "open");
    requireSame(
        TERMS_100,
        stackroll.page(BY_TOTAL, PAGE_SIZE, deepCursor),
        terms.page(all, skip, PAGE_SIZE));
    requireSame(
        FILTERED_TERMS, stackroll.page(OPEN, PAGE_SIZE, null), terms.page(open, 0, PAGE_SIZE));
    race.add(TERMS_1, () -> terms.page(all, 0, PAGE_SIZE));
    race.add(TERMS_100, () -> terms.page(all, skip, PAGE_SIZE));
    race.add(FILTERED_TERMS, () -> terms.page(open, 0, PAGE_SIZE));
  }

  /** Gives the largest ratio of the product's time to join-first's. */
  private double raceCases() {
    report.table("Sort or filter", "Median ms", "p95 ms", "Join-first median ms", "Ratio");
    double worstRatio = 0;
    for (RankingCase each : RankingCase.all()) {
      // The comparison is this case's warm-up too.
      requireSame(
          each.name(), stackroll.page(each, PAGE_SIZE, null), joins.joinFirst(each, PAGE_SIZE));
      var race = new InterleavedTiming();
      race.add(PAGE_1, () -> stackroll.page(each, PAGE_SIZE, null));
      race.add(JOIN_FIRST, () -> joins.joinFirst(each, PAGE_SIZE));
      Map<String, Timing> timings = race.run(plan.caseRounds());
      Timing own = requireNonNull(timings.get(PAGE_1));
      double ratio = ratioOfMedians(timings, PAGE_1, JOIN_FIRST);
      report.line(
          "| %s | %.1f | %.1f | %.1f | %.2f |",
          each.name(), own.median(), own.p95(), own.median() / ratio, ratio);
      worstRatio = Math.max(worstRatio, ratio);
    }
    return worstRatio;
  }

  private static void requireSame(
      String name, Future<Page<StackWithFigures>> own, Future<List<Stack>> baseline) {
    List<Stack> ranked = own.await().rows().stream().map(StackWithFigures::stack).toList();
    checkState(ranked.equals(baseline.await()), "A baseline ranks differently: %s", name);
  }
}
