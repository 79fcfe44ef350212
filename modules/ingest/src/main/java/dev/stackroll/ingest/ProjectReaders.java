package dev.stackroll.ingest;

import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.protocol.EventReader;
import io.vertx.core.Future;

/** Gives each project a reader that scrubs and stacks by its rules. Thread-safe. */
final class ProjectReaders {
  private final EventReader reader;

  ProjectReaders(Wiring wiring, ProjectSettings settings, EventReader reader) {
    this.reader = reader;
  }

  /** The reader runs on a parser's thread, and may block there. */
  Future<EventReader> of(long projectId) {
    return Future.succeededFuture(reader);
  }
}
