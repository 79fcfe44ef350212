package dev.stackroll.http;

import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.StackOccurrences;
import dev.stackroll.catalog.StackTriage;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.catalog.Tokens;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Project;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What the routes stand on, beside the event bus. All HTTP verticles share one.
 *
 * @param adminToken the operator's token, which is in no store and cannot be revoked
 * @param storeChecks for each store's name, a question that succeeds while the store answers
 * @param prometheusText the present values of the meters; it may block
 */
public record Backend(
    String version,
    String adminToken,
    Clock clock,
    Projects projects,
    Tokens tokens,
    Stacks stacks,
    StackTriage triage,
    StackOccurrences occurrences,
    WritePath writePath,
    ProjectSettings projectSettings,
    Services analytics,
    Tracking tracking,
    Map<String, Supplier<Future<Void>>> storeChecks,
    MeterRegistry meters,
    Supplier<String> prometheusText) {

  public Database database() {
    return analytics.database();
  }

  /** Fails as not found if it has been deleted. */
  Future<Project> project(long id) {
    return projects
        .find(id)
        .map(found -> found.orElseThrow(() -> Missing.project(Long.toString(id))));
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "Backend " + version;
  }
}
