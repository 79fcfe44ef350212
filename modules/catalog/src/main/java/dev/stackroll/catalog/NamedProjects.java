package dev.stackroll.catalog;

import dev.stackroll.model.Project;
import io.vertx.core.Future;
import java.time.ZoneId;

// SHIM: call Projects.findOrCreate, and delete this file.
public record NamedProjects(Database database, Projects projects) {
  public Future<Project> ensure(String name, ZoneId timeZone) {
    return projects.findOrCreate(name, timeZone);
  }
}
