package dev.stackroll.catalog;

import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.function.Supplier;

/** Finds projects by name, for a program that wants the same one at every start. Thread-safe. */
public final class NamedProjects {
  private final Database database;
  private final Projects projects;

  /**
   * A creation holds two connections, so several at once could take the pool and wait for each
   * other.
   */
  private Future<?> lastCreation = Future.succeededFuture();

  public NamedProjects(Database database, Projects projects) {
    this.database = database;
    this.projects = projects;
  }

  /** The oldest of this name, or else a new one. Callers on any node get the same. */
  public Future<Project> ensure(String name, ZoneId timeZone) {
    return findOr(name, () -> createOnce(name, timeZone));
  }

  private synchronized Future<Project> createOnce(String name, ZoneId timeZone) {
    Future<Project> creation =
        lastCreation.transform(
            earlier ->
                database.exclusively(
                    "projects", locked -> findOr(name, () -> projects.create(name, timeZone))));
    lastCreation = creation;
    return creation;
  }

  private Future<Project> findOr(String name, Supplier<Future<Project>> otherwise) {
    return projects
        .list(Scope.ALL)
        .compose(
            all ->
                all.stream()
                    .filter(project -> project.name().equals(name))
                    .findFirst()
                    .map(Future::succeededFuture)
                    .orElseGet(otherwise));
  }
}
