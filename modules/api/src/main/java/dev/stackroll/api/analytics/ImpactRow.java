package dev.stackroll.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.reports.Report;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.ImpactResult;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what one stack costs. */
@Schema(name = "ImpactRow")
public record ImpactRow(
    String id,
    String title,
    String status,
    int sessions,
    int visitors,
    @Property("Those that ended within a minute of last meeting it.") int endedSessions,
    double endedRate,
    List<ImpactResult.PageSessions> pages,
    @Property("Null without a goal.") @ShownIfNull @Nullable Conversion conversion) {
  /** Each is the path of a cell in the row's JSON. A column's title is made from its path. */
  private static final List<String> CSV_CELLS =
      Splitter.on(',')
          .splitToList(
              "id,title,status,sessions,visitors,ended_sessions,conversion/verdict,"
                  + "conversion/shortfall,conversion/difference,conversion/interval/low,"
                  + "conversion/interval/high,conversion/met/sessions,conversion/met/rate,"
                  + "conversion/others/sessions,conversion/others/rate");

  public record Conversion(
      ImpactResult.Verdict verdict,
      @Property("The conversions that are missing at the rate of the others.") double shortfall,
      @Property("The rate of those who met it, less that of the others.") double difference,
      @Property("Of the difference.") Interval interval,
      ImpactResult.Cohort met,
      ImpactResult.Cohort others) {
    static Conversion of(ImpactResult.Conversion found) {
      var interval = new Interval(found.low(), found.high());
      return new Conversion(
          found.verdict(),
          found.shortfall(),
          found.difference(),
          interval,
          found.met(),
          found.others());
    }
  }

  public record Interval(double low, double high) {}

  static ImpactRow of(ImpactResult.StackImpact row, Stack stack) {
    return new ImpactRow(
        stack.id(),
        stack.title(),
        stack.triage().status().key(),
        row.sessions(),
        row.visitors(),
        row.ended(),
        row.ended() / (double) Math.max(1, row.sessions()),
        row.pages(),
        row.conversion() == null ? null : Conversion.of(row.conversion()));
  }

  static Report.Table table(List<ImpactRow> rows) {
    return new Report.Table(
        Lists.transform(CSV_CELLS, path -> path.replace("conversion/", "").replace('/', '_')),
        Lists.transform(rows, ImpactRow::cells));
  }

  private List<@Nullable Object> cells() {
    JsonNode json = ApiJson.tree(this);
    return CSV_CELLS.stream()
        .map(path -> json.at("/" + path))
        .<@Nullable Object>map(
            cell -> cell.isNumber() ? (Object) cell.doubleValue() : cell.asText())
        .toList();
  }
}
