package dev.stackroll.model.bus;

import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.bus.Endpoint.Nothing;
import java.util.List;
import java.util.Set;

/**
 * What the server announces as data changes. A notice may come twice. The events behind it are
 * indexed, but a read is only sure to show them after {@link Copier#REFRESH}.
 */
public final class Notices {
  /** The copier has brought these to the lookup index, where reads now find them. */
  public static final Topic<StacksChanged> STACKS_CHANGED =
      new Topic<>("notice.stacks-changed", StacksChanged.class);

  /** A worker's cut is in the counters and the rollups. */
  public static final Topic<Flushed> FLUSHED = new Topic<>("notice.flushed", Flushed.class);

  /** Notices may have been lost, since this node or a worker's has lost its seat in the cluster. */
  public static final Topic<Nothing> INTERRUPTED = new Topic<>("notice.interrupted", Nothing.class);

  public record StacksChanged(List<ChangedStack> stacks) {}

  /** A stack as it stands after a change. */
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

  /** The projects that had an event in the cut, tracked or stacked. */
  public record Flushed(Set<Long> projectIds) {}

  private Notices() {}
}
