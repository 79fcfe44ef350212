package dev.stackroll.bench.questions;

import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchmarkReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Asks everyday questions of Stackroll over HTTP and of ClickHouse, at two sizes. */
public final class QuestionsBenchmark {
  public static final List<String> PARTS = List.of("1m", "10m", "flood");

  private static final int GROWTH = 10;

  /** These are the times at 1M events that must grow slowly, once that part has run. */
  private Map<String, Double> smallMillis = Map.of();

  public void run(String part, BenchmarkReport report) throws IOException, InterruptedException {
    int events = Integer.getInteger("stackroll.bench.events", 1_000_000);
    switch (part) {
      case "1m" -> smallMillis = new QuestionsContest(report, events, 15, 1).run();
      case "10m" -> {
        Map<String, Double> largeMillis =
            new QuestionsContest(report, GROWTH * events, 5, 0.5).run();
        smallMillis.forEach(
            (name, millis) ->
                report.atMost(
                    name + ", times its time at 1M",
                    requireNonNull(largeMillis.get(name)) / millis,
                    3));
      }
      case "flood" -> ValueFlood.run(report, events);
      default -> throw new IllegalArgumentException(part);
    }
  }
}
