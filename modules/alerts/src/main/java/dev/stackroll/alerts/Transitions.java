package dev.stackroll.alerts;

import dev.stackroll.model.bus.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stacks that have been created or have regressed, in the order in which that happened. */
public record Transitions(List<Transition> transitions) {
  /**
   * Published by the one process that takes them, once reads show the stacks. No transition is in
   * two notices.
   */
  public static final Topic<Transitions> NOTICE =
      new Topic<>("notice.stack-transitions", Transitions.class);

  /** In one notice. */
  public static final int MAX_TRANSITIONS = 500;

  public enum Kind {
    /** Its first event has been counted. */
    CREATED,
    REGRESSED
  }

  /**
   * One creation or regression.
   *
   * @param release the stack's first for a creation, and its latest for a regression
   * @param total the stack's, just after the transition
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
