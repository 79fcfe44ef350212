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
    @Property("Null if no session met it.") @ShownIfNull @Nullable Double endedRate,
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
      @Property("The conversions that are missing at the rate of the others.") @ShownIfNull
          @Nullable Double shortfall,
      @Property("The rate of those who met it, less that of the others.") @ShownIfNull
          @Nullable Double difference,
      @Property("Of the difference.") Interval interval,
      Side met,
      Side others) {
    static Conversion of(ImpactResult.Conversion found) {
      var interval = new Interval(found.low(), found.high());
      boolean hasBothRates = found.met().sessions() > 0 && found.others().sessions() > 0;
      return new Conversion(
          found.verdict(),
          hasBothRates ? found.shortfall() : null,
          hasBothRates ? found.difference() : null,
          interval,
          Side.of(found.met()),
          Side.of(found.others()));
    }
  }

  @Schema(name = "ImpactSide")
  public record Side(
      int sessions,
      int conversions,
      @Property("For the others, weighted by page. Null if there are no sessions.") @ShownIfNull
          @Nullable Double rate) {
    static Side of(ImpactResult.Cohort cohort) {
      return new Side(
          cohort.sessions(), cohort.conversions(), cohort.sessions() == 0 ? null : cohort.rate());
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
        row.sessions() == 0 ? null : row.ended() / (double) row.sessions(),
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
            cell -> cell.isNumber() ? (Object) cell.doubleValue() : cell.asText(""))
        .toList();
  }
}
