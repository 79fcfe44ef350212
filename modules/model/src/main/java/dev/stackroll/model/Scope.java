package dev.stackroll.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The projects that a request may touch. It is applied outside the user's filter.
 *
 * @param projectIds sorted; null stands for every project
 */
public record Scope(@Nullable List<Long> projectIds) {
  public static final Scope ALL = new Scope(null);

  public Scope {
    projectIds = projectIds == null ? null : projectIds.stream().distinct().sorted().toList();
  }

  public static Scope of(long projectId) {
    return new Scope(List.of(projectId));
  }

  public boolean covers(long projectId) {
    return projectIds == null || projectIds.contains(projectId);
  }
}
