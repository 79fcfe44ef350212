package dev.stackroll.maintenance.backfill;

import io.vertx.core.Future;
import java.util.function.Supplier;

/**
 * Unfinished background work on a project's rollups.
 *
 * @param name the subject of a sentence in the log, which also identifies the job
 * @param step does a bounded part of the work
 */
record MaintenanceJob(String name, Supplier<Future<?>> step) {
  MaintenanceJob(String what, long projectId, int definition, Supplier<Future<?>> step) {
    this("%s of definition %d in project %d".formatted(what, definition, projectId), step);
  }
}
