package dev.stackroll.bench.ranking;

import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.Race;
import dev.stackroll.bench.Race.Timing;
import dev.stackroll.bench.Report;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.StackRollup;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Races the product against the baselines on one loaded data set. */
final class Contest {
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
  private final Report report;
  private final Product product;
  private final JoinFirstBaseline joinFirst;
  private final TermsBaseline terms;

  Contest(RankingBenchmark.Part part, BenchServer server, long projectId, Report report) {
    this.part = part;
    this.report = report;
    var stacks = new Stacks(server.database());
    product = new Product(server.stackroll(), projectId, DataSet.RANGE);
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
    if (part.data().equals(DataSet.LARGE)) {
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
    String deep = product.cursorOfPage(DEEP_PAGE, LIMIT);
    int skip = (DEEP_PAGE - 1) * LIMIT;
    var race = new Race();
    race.add(FIRST, () -> product.page(Case.BY_TOTAL, LIMIT, null));
    race.add(DEEP, () -> product.page(Case.BY_TOTAL, LIMIT, deep));
    race.add(HTTP, () -> product.overHttp(LIMIT));
    race.add(JOIN_FIRST, () -> joinFirst.firstPage(Case.BY_TOTAL, LIMIT));
    if (part.data().stacks() <= TermsBaseline.MAX_STACKS) {
      requireSame("page 100", product.page(Case.BY_TOTAL, LIMIT, deep), terms.page(skip, LIMIT));
      race.add(TERMS_FIRST, () -> terms.page(0, LIMIT));
      race.add(TERMS_DEEP, () -> terms.page(skip, LIMIT));
    }
    race.add(STATS, product::stats);
    race.add(JOIN_FIRST_STATS, joinFirst::stats);
    race.warmUp(Duration.ofSeconds(part.warmUpSeconds()));
    return race.run(part.rounds());
  }

  /** Gives the largest ratio of the product's time to join-first's. */
  private double raceCases() {
    report.table("Sort or filter", "Median ms", "p95 ms", "Join-first median ms", "Ratio");
    double worst = 0;
    for (Case each : Case.all()) {
      // The comparison is this case's warm-up too.
      requireSame(each.name(), product.page(each, LIMIT, null), joinFirst.firstPage(each, LIMIT));
      var race = new Race();
      race.add(FIRST, () -> product.page(each, LIMIT, null));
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
