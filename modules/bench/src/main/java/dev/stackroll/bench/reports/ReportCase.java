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
 * @param route includes the report's own parameters
 * @param baseline aggregates the same figures for one period, and gives a count that both must
 *     agree on
 */
record ReportCase(
    String name, String route, BiFunction<RawEventsBaseline, TimeRange, Future<Long>> baseline) {
  private static final String SOURCE = SiteAudience.source(1);

  static List<ReportCase> all() {
    Condition ofSource = Condition.is(HitColumns.dimension("source"), SOURCE);
    return List.of(
        new ReportCase(
            "Summary", "summary?", (raw, range) -> raw.traffic(range, Condition.always(), null)),
        new ReportCase(
            "Time series by day", "timeseries?interval=day", RawEventsBaseline::timeseries),
        new ReportCase(
            "Breakdown by source",
            "breakdown?dimension=source",
            (raw, range) -> raw.traffic(range, Condition.always(), "source")),
        new ReportCase("Pages", "pages?", RawEventsBaseline::pages),
        new ReportCase("Exit pages", "exit-pages?", RawEventsBaseline::pages),
        new ReportCase("Goals", "goals?", RawEventsBaseline::goals),
        new ReportCase(
            "One source by country, indexed",
            "breakdown?dimension=country&filter=source:" + SOURCE,
            (raw, range) -> raw.traffic(range, ofSource, "country")));
  }

  /** Gives the report's page views, or its conversions if it has no such metric. */
  static long countIn(JsonNode report) {
    JsonNode totals = report.required("totals");
    if (totals.has("pageviews")) {
      return totals.get("pageviews").asLong();
    }
    JsonNode rows = report.required("rows");
    return rows.valueStream().mapToLong(row -> row.at("/values/conversions").asLong()).sum();
  }
}
