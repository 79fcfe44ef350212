package dev.stackroll.bench.reports;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.hits.HitColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One report of the contest.
 *
 * @param route with its own parameters
 * @param baseline has the engine aggregate the same figures for one period, and gives a count that
 *     both must agree on
 */
record ReportCase(
    String name, String route, BiFunction<RawEventsBaseline, TimeRange, Future<Long>> baseline) {
  private static final String SOURCE = SiteAudience.source(1);

  static List<ReportCase> all() {
    Condition ofSource = Condition.is(HitColumns.dimension("source"), SOURCE);
    return List.of(
        new ReportCase(
            "Summary",
            "summary?",
            (engine, range) -> engine.traffic(range, Condition.always(), null)),
        new ReportCase(
            "Time series by day", "timeseries?interval=day", RawEventsBaseline::timeseries),
        new ReportCase(
            "Breakdown by source",
            "breakdown?dimension=source",
            (engine, range) -> engine.traffic(range, Condition.always(), "source")),
        new ReportCase("Pages", "pages?", RawEventsBaseline::pages),
        new ReportCase("Exit pages", "exit-pages?", RawEventsBaseline::pages),
        new ReportCase("Goals", "goals?", RawEventsBaseline::goals),
        new ReportCase(
            "One source by country, indexed",
            "breakdown?dimension=country&filter=source:" + SOURCE,
            (engine, range) -> engine.traffic(range, ofSource, "country")));
  }

  /** The page views of the report, or its conversions. */
  static long countIn(JsonNode report) {
    JsonNode totals = report.required("totals");
    return totals.has("pageviews")
        ? totals.get("pageviews").asLong()
        : report
            .required("rows")
            .valueStream()
            .mapToLong(row -> row.at("/values/conversions").asLong())
            .sum();
  }
}
