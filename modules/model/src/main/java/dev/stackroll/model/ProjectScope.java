package dev.stackroll.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The projects that a request may touch. It is applied outside the user's filter.
 *
 * @param projectIds sorted; null stands for every project
 */
public record ProjectScope(@Nullable List<Long> projectIds) {
  public static final ProjectScope ALL = new ProjectScope(null);

  public ProjectScope {
    projectIds = projectIds == null ? null : projectIds.stream().distinct().sorted().toList();
  }

  public static ProjectScope of(long projectId) {
    return new ProjectScope(List.of(projectId));
  }

  public boolean covers(long projectId) {
    return projectIds == null || projectIds.contains(projectId);
  }
}
