package dev.stackroll.bench.ranking;

import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.Race;
import dev.stackroll.bench.Race.Timing;
import dev.stackroll.bench.Report;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.query.Metric;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Races the same reads on a data set and on one with ten times the events. */
record Growth(Report report) {
  private static final DataSet TENFOLD =
      new DataSet(DataSet.LARGE.stacks(), 10 * DataSet.LARGE.events(), DataSet.LARGE.users());

  /** Each end cuts through a day and an hour. */
  private static final TimeRange RANGE =
      new TimeRange(
          DataSet.RANGE.start().plus(Duration.parse("PT11H23M17S")),
          DataSet.RANGE.end().minus(Duration.parse("PT11H31M43S")));

  private static final int LIMIT = 25;
  private static final int ROUNDS = 31;

  void run() throws IOException, InterruptedException {
    try (var smaller = new BenchServer(Map.of());
        var larger = new BenchServer(Map.of())) {
      Map<String, Supplier<Future<?>>> few = reads(DataSet.LARGE, smaller);
      Map<String, Supplier<Future<?>>> many = reads(TENFOLD, larger);
      var race = new Race();
      few.forEach(
          (name, read) -> {
            race.add(name + ", 1M", read);
            race.add(name + ", 10M", requireNonNull(many.get(name)));
          });
      race.warmUp(Duration.ofSeconds(3));
      Map<String, Timing> timings = race.run(ROUNDS);
      report.timings(
          "%,d stacks, in a range that cuts through hours".formatted(TENFOLD.stacks()), timings);
      report.targets();
      for (String name : few.keySet()) {
        report.atMost(
            name + ", 10M over 1M", Contest.ratio(timings, name + ", 10M", name + ", 1M"), 3);
      }
    }
  }

  private static Map<String, Supplier<Future<?>>> reads(DataSet data, BenchServer server)
      throws InterruptedException {
    long projectId = Loading.load(data, server);
    var product = new Product(server.stackroll(), projectId, RANGE);
    Map<String, Supplier<Future<?>>> reads = new LinkedHashMap<>();
    for (Metric metric : List.of(Metric.TOTAL, Metric.FIRST_OCCURRENCE, Metric.LAST_OCCURRENCE)) {
      Case sorted = Case.sorted(metric, true);
      requireSameAsRaw(product, sorted);
      reads.put(sorted.name(), () -> product.page(sorted, LIMIT, null));
    }
    reads.put("Stats", product::stats);
    return reads;
  }

  /** A test of an event's field, which every event passes, makes the product read them raw. */
  private static void requireSameAsRaw(Product product, Case sorted) {
    var raw = new Case("raw", sorted.metric(), sorted.descending(), "type:log", "true");
    if (!exactFigures(product, sorted).equals(exactFigures(product, raw))) {
      throw new IllegalStateException("Rows and raw events rank differently: " + sorted.name());
    }
  }

  private static List<?> exactFigures(Product product, Case query) {
    return product.page(query, LIMIT, null).await().rows().stream()
        .map(
            row ->
                List.of(row.stack().id(), row.total(), row.firstOccurrence(), row.lastOccurrence()))
        .toList();
  }
}
