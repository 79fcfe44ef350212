package dev.stackroll.alerts.transitions;

import dev.stackroll.messaging.Topic;
import dev.stackroll.model.Keyed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stacks that have been created or have regressed, in the order in which that happened. */
public record TransitionNotice(List<Transition> transitions) {
  /** The process that takes a transition publishes it, so none is in two notices. */
  public static final Topic<TransitionNotice> TOPIC =
      new Topic<>("notice.stack-transitions", TransitionNotice.class);

  public static final int MAX_TRANSITIONS = 500;

  public enum Kind implements Keyed {
    /** The stack's first event has been counted. */
    CREATED,
    REGRESSED
  }

  /**
   * One creation or regression of a stack.
   *
   * @param release the stack's first release for a creation, and its latest for a regression
   * @param total the stack's occurrences just after the transition
   * @param timeMillis when the event that caused it was counted
   */
  public record Transition(
      Kind kind,
      long projectId,
      String stackId,
      String title,
      String type,
      @Nullable String release,
      long total,
      long timeMillis) {}
}
