package dev.stackroll.catalog.accounts;

import dev.stackroll.model.Keyed;
import java.util.Optional;

/** Says what somebody may do in one project. Each role may do all that the ones before it may. */
public enum ProjectRole implements Keyed {
  VIEWER,
  MEMBER,
  ADMIN;

  public static Optional<ProjectRole> parse(String text) {
    return Keyed.find(values(), text);
  }

  public boolean includes(ProjectRole other) {
    return compareTo(other) >= 0;
  }
}
