package dev.stackroll.api.events;

import com.google.common.collect.Lists;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.LimitParameter;
import dev.stackroll.api.operation.Route;
import dev.stackroll.api.stacks.ReadSelectionFactory;
import dev.stackroll.api.stacks.SelectionParameters;
import dev.stackroll.api.stacks.TimeParameters;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.releases.ReleaseHealth;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the health of releases, which the sessions of Sentry's SDKs tell. */
@Doc(tag = "clients")
public record ReleaseOperations(
    ReadSelectionFactory selections, AnalyticsRulesStore rules, ReleaseHealth health) {
  @InQuery
  public record ReleaseParameters(
      TimeParameters time,
      @Nullable String environment,
      LimitParameter limit,
      @Property(min = 0, byDefault = "0") int skip) {}

  @Schema(name = "ReleaseHealth", optional = true)
  public record ReleaseReply(
      String release,
      Instant firstSession,
      long sessions,
      long errored,
      long crashed,
      long abnormal,
      long unhandled,
      double crashFreeRate) {
    static ReleaseReply of(ReleaseHealth.ReleaseTotals totals) {
      return new ReleaseReply(
          totals.release(),
          totals.firstSession(),
          totals.sessions(),
          totals.errored(),
          totals.crashed(),
          totals.abnormal(),
          totals.unhandled(),
          (double) (totals.sessions() - totals.crashed()) / totals.sessions());
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/releases", needs = Need.READ)
  @Doc(summary = "Sessions and crash-free rates by release", reply = "The newest first.")
  public Future<List<ReleaseReply>> listReleases(Call call, ReleaseParameters asked) {
    long project = call.projectId();
    int limit = asked.limit().upTo(ReleaseHealth.MAX_RELEASES);
    return selections
        .of(call.caller(), new SelectionParameters(asked.time(), ""))
        .compose(selection -> rules.current(project).map(current -> keptRange(selection, current)))
        .compose(
            range -> health.byRelease(project, range, asked.environment(), limit, asked.skip()))
        .map(all -> Lists.transform(all, ReleaseReply::of));
  }

  private static TimeRange keptRange(ReadSelection selection, AnalyticsRules rules) {
    return TimeParser.range(selection.time(), selection.now(), selection.zone())
        .from(rules.retention().stacked().cutoff(selection.now()));
  }
}
