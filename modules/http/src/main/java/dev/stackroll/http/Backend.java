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
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.Map;
import java.util.function.Supplier;

// SHIM: give Listeners an ApiWiring, built from these parts.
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

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "Backend " + version;
  }
}
