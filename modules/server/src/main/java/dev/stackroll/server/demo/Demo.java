package dev.stackroll.server.demo;

import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.reports.Goal;
import dev.stackroll.analytics.reports.Goals;
import dev.stackroll.catalog.Projects;
import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates the demo project, and fills it as any client would. */
public final class Demo {
  private static final String PROJECT_NAME = "Demo";

  /** The project's name until it is whole, so that no start takes an interrupted fill for done. */
  static final String UNFINISHED_NAME = "Demo (being filled)";

  /** As many as two cores take in about 20 seconds. */
  static final int VISITS_A_DAY = 400;

  /** The first is the one that errors are weighed against. */
  private static final List<Goal> GOALS =
      List.of(
          new Goal("Purchase", Visit.PURCHASE, null, Visit.AMOUNT),
          new Goal("Signup", Visit.SIGNUP, null, null),
          new Goal("Added to cart", Visit.ADD_TO_CART, null, null));

  private Demo() {}

  /** Blocks until the events show in reads. A project that already has the name is left alone. */
  public static Project ensure(Services services) {
    return ensure(services, VISITS_A_DAY);
  }

  static Project ensure(Services services, int visitsADay) {
    Projects projects = services.projects();
    List<Project> all = projects.list(Scope.ALL).await();
    Optional<Project> existing = named(PROJECT_NAME, all).findFirst();
    if (existing.isPresent()) {
      return existing.get();
    }
    named(UNFINISHED_NAME, all)
        .forEach(unfinished -> projects.markDeleted(unfinished.id()).await());

    Project project = projects.create(UNFINISHED_NAME, ZoneId.of("UTC")).await();

    GOALS.forEach(goal -> new Goals(services.database()).create(project.id(), goal).await());
    new Filling(project, services)
        .send(new Timeline(Shop.read(), Service.all(), visitsADay, services.clock().instant()));

    return projects.rename(project.id(), PROJECT_NAME).await().orElseThrow();
  }

  private static Stream<Project> named(String name, List<Project> projects) {
    return projects.stream().filter(project -> project.name().equals(name));
  }
}
