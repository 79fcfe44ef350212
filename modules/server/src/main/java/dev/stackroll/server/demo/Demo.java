package dev.stackroll.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import dev.stackroll.protocol.Submission;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the demo project, and fills it as any client would. */
public final class Demo {
  private static final Logger LOG = LoggerFactory.getLogger(Demo.class);
  private static final String PROJECT_NAME = "Demo";
  private static final int EVENTS = 5_000;
  private static final int EVENTS_PER_POST = 250;
  private static final long SEED = 5200;

  private Demo() {}

  /** Blocks until the events show in reads. A project that already has the name is left alone. */
  public static Project ensure(Projects projects, WritePath writePath, Clock clock) {
    Optional<Project> existing =
        projects.list(Scope.ALL).await().stream()
            .filter(project -> project.name().equals(PROJECT_NAME))
            .findFirst();
    if (existing.isPresent()) {
      return existing.get();
    }
    LOG.info("Filling the project {} with {} events", PROJECT_NAME, EVENTS);
    Project project = projects.create(PROJECT_NAME, ZoneId.of("UTC")).await();
    Instant now = clock.instant();
    for (List<ObjectNode> events :
        Lists.partition(new ShopTraffic(SEED, now).events(EVENTS), EVENTS_PER_POST)) {
      var post =
          new Submission(Json.bytes(events), null, UTF_8, now, project.timeZone(), null, null);
      writePath.submit(project, post, null).await();
    }
    writePath.flush().await();
    return project;
  }
}
