package dev.stackroll.server.demo;

import dev.stackroll.analytics.goals.Goal;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.catalog.stacks.StackTriage;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.postgres.Database;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates the demo project and fills it, through the same write path as any client's posts. */
public record Demo(Projects projects, Database database, WritePath writePath, Clock clock) {
  private static final String PROJECT_NAME = "Demo";

  /** The project has this name until it is full, so that a later start can tell if it is not. */
  public static final String UNFINISHED_NAME = "Demo (being filled)";

  /** Two cores fill all days with this many sessions in about 20 seconds. */
  static final int SESSIONS_PER_DAY = 400;

  /** Errors are weighed against the first goal. */
  private static final List<Goal> GOALS =
      List.of(
          new Goal("Purchase", ShopperSession.PURCHASE, null, ShopperSession.AMOUNT),
          new Goal("Signup", ShopperSession.SIGNUP, null, null),
          new Goal("Added to cart", ShopperSession.ADD_TO_CART, null, null));

  /** Blocks until the events show in reads. A project that already has the name is left alone. */
  public Project ensure() {
    return ensure(SESSIONS_PER_DAY);
  }

  public Project ensure(int sessionsPerDay) {
    List<Project> all = projects.list(ProjectScope.ALL).await();
    Optional<Project> existing = named(PROJECT_NAME, all).findFirst();
    if (existing.isPresent()) {
      return existing.get();
    }
    named(UNFINISHED_NAME, all)
        .forEach(unfinished -> projects.markDeleted(unfinished.id()).await());

    Project project = projects.create(UNFINISHED_NAME, ZoneId.of("UTC")).await();

    GOALS.forEach(goal -> new GoalStore(database).create(project.id(), goal).await());
    new DemoLoader(project, writePath, new StackTriage(database, clock), clock)
        .send(
            new DayGenerator(DemoShop.read(), ShopService.all(), sessionsPerDay, clock.instant()));

    return projects.rename(project.id(), PROJECT_NAME).await().orElseThrow();
  }

  private static Stream<Project> named(String name, List<Project> projects) {
    return projects.stream().filter(project -> project.name().equals(name));
  }
}
