package dev.stackroll.api.analytics;

import com.google.common.collect.Lists;
import dev.stackroll.analytics.reports.Report;
import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says where the figures of an answer came from. */
@Schema(name = "QueryPlan", optional = true)
public record PlanReply(
    @Property("False if there is a warning.") boolean complete,
    List<Step> steps,
    @Property("What would make the query faster.") List<String> suggestions,
    @Property("Why the answer is incomplete.") List<String> warnings,
    @Property("What is unusual, and leaves the answer complete.") List<String> notices) {
  static final String WARNING_HEADER_DOC =
      Reply.WARNING_HEADER + ": On a CSV file, the warnings of its plan.";

  @Schema(optional = true)
  public record Step(
      String event,
      List<String> dimensions,
      @Property(choices = "month, day, hour, minute, raw") String source,
      Instant from,
      Instant to,
      @Property("The dimension whose rollup index was used.") @ShownIfNull @Nullable String index) {
    static Step of(QueryPlan.Step step) {
      TimeRange range = step.range();
      return new Step(
          step.event(), step.dimensions(), step.source(), range.start(), range.end(), step.index());
    }
  }

  static PlanReply of(QueryPlan plan) {
    List<Step> steps = Lists.transform(plan.steps(), Step::of);
    return new PlanReply(
        plan.isComplete(), steps, plan.suggestions(), plan.warnings(), plan.notices());
  }

  /** Starts a CSV file. A file has no room for the plan, so its warnings go in a header. */
  static <T> Future<Reply<T>> download(String name, Report.Table table, QueryPlan plan) {
    Future<Reply<T>> file = FileDownload.ofTable(name, table.columns(), table.rows());
    return file.map(reply -> reply.withWarnings(plan.warnings()));
  }
}
