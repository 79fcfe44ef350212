package dev.stackroll.analytics.backfill;

import io.vertx.core.Future;
import java.util.function.Supplier;

/**
 * Work on one definition that is not finished.
 *
 * @param what as the subject of a sentence in the log
 * @param step does a bounded part of it
 */
record Chore(String what, long projectId, int definition, Supplier<Future<?>> step) {
  String name() {
    return "%s of definition %d in project %d".formatted(what, definition, projectId);
  }
}
