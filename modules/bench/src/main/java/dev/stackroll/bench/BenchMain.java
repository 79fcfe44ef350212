package dev.stackroll.bench;

import dev.stackroll.bench.cluster.ClusterBenchmark;
import dev.stackroll.bench.faults.FaultsBenchmark;
import dev.stackroll.bench.ingest.IngestBenchmark;
import dev.stackroll.bench.questions.QuestionsBenchmark;
import dev.stackroll.bench.ranking.RankingBenchmark;
import dev.stackroll.bench.reports.ReportsBenchmark;
import dev.stackroll.bench.start.StartBenchmark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    description = "Runs benchmarks on real stores. Run nothing else meanwhile.")
public final class BenchMain implements Callable<Integer> {
  /** Each part of a benchmark can run alone. It stops by itself, and leaves nothing running. */
  private record Benchmark(String name, List<String> parts, PartRunner runner) {}

  private interface PartRunner {
    void run(String part, BenchmarkReport report) throws Exception;
  }

  private static final List<Benchmark> ALL =
      List.of(
          // This comes first, since the others leave their shared stores running.
          new Benchmark("start", List.of("restarts"), (part, report) -> StartBenchmark.run(report)),
          new Benchmark("questions", QuestionsBenchmark.PARTS, new QuestionsBenchmark()::run),
          new Benchmark("ranking", RankingBenchmark.PARTS, RankingBenchmark::run),
          new Benchmark("ingest", IngestBenchmark.PARTS, IngestBenchmark::run),
          new Benchmark("reports", ReportsBenchmark.PARTS, ReportsBenchmark::run),
          new Benchmark(
              "faults", List.of("hundred"), (part, report) -> FaultsBenchmark.run(report)),
          new Benchmark(
              "cluster", List.of("changes"), (part, report) -> ClusterBenchmark.run(report)));

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = "One benchmark. Default: all.")
  private String name = "";

  @Parameters(index = "1..*", paramLabel = "PART", description = "Parts of it. Default: all.")
  private List<String> parts = List.of();

  @Option(names = "--check", description = "Fail if a target is missed.")
  private boolean check;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the median times as SVG.")
  private @Nullable Path chart;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final CommandLine commandLine = new CommandLine(this);

  public static void main(String[] arguments) {
    // The test stores look for the assembled Elasticsearch under this property.
    System.setProperty("stackroll.root", System.getProperty("stackroll.home", "."));
    System.setProperty("stackroll.stores.production", "true");
    System.exit(new BenchMain().commandLine.execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    List<String> names = ALL.stream().map(Benchmark::name).toList();
    List<Benchmark> chosen = name.isEmpty() ? ALL : List.of(ALL.get(indexOf(name, names)));
    parts.forEach(part -> indexOf(part, chosen.get(0).parts()));
    var report = new BenchmarkReport(commandLine.getOut());
    report.line(
        "%d cores, Java %s, %s",
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        System.getProperty("os.name"));
    for (Benchmark benchmark : chosen) {
      for (String part : parts.isEmpty() ? benchmark.parts() : parts) {
        report.line("%n## %s %s", benchmark.name(), part);
        benchmark.runner().run(part, report);
      }
    }
    if (chart != null) {
      Files.writeString(chart, report.chartSvg());
    }
    report.line("%nTargets missed: %d", report.missedTargets());
    return check && report.missedTargets() > 0 ? 1 : 0;
  }

  private int indexOf(String given, List<String> known) {
    if (!known.contains(given)) {
      throw new CommandLine.ParameterException(
          commandLine,
          "There is no '%s'. Use one of: %s.".formatted(given, String.join(", ", known)));
    }
    return known.indexOf(given);
  }
}
