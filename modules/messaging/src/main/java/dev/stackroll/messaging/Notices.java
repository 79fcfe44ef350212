package dev.stackroll.messaging;

import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import java.util.List;
import java.util.Set;

/**
 * The topics on which the server announces that data has changed. A notice may come twice. The
 * events behind it are indexed, but a read is only sure to show them after {@code
 * CopierEndpoints.REFRESH}.
 */
public final class Notices {
  /** The copier has written these stacks to the lookup index, where reads now find them. */
  public static final Topic<StacksChanged> STACKS_CHANGED =
      new Topic<>("notice.stacks-changed", StacksChanged.class);

  /** A worker's cut has been added to the counters and the rollups. */
  public static final Topic<FlushedProjects> FLUSHED =
      new Topic<>("notice.flushed", FlushedProjects.class);

  /** Notices may have been lost, since this node or a worker's has lost its seat in the cluster. */
  public static final Topic<Nothing> NOTICES_LOST =
      new Topic<>("notice.interrupted", Nothing.class);

  public record StacksChanged(List<ChangedStack> stacks) {}

  public record ChangedStack(
      String id,
      long projectId,
      StackStatus status,
      long total,
      long lastOccurrenceMillis,
      boolean deleted) {
    public static ChangedStack of(Stack stack) {
      return new ChangedStack(
          stack.id(),
          stack.projectId(),
          stack.triage().status(),
          stack.counters().total(),
          stack.counters().lastOccurrence().toEpochMilli(),
          stack.deleted());
    }
  }

  /** Names the projects that had an event of either kind in the cut. */
  public record FlushedProjects(Set<Long> projectIds) {}

  private Notices() {}
}
