package dev.stackroll.protocol;

import dev.stackroll.model.StackedEvent;
import java.util.List;

/** One way in which events are spelt in a post. Reading is heavy, and runs off the event loop. */
public interface Format {
  /** Events in the Exceptionless shape, which is Stackroll's own. */
  Format EVENTS = (submission, events, sink) -> events.read(submission, sink::stacked);

  /** Takes each good event as soon as it is read, with its index in the post. */
  interface Sink {
    void stacked(StackedEvent event, int index);

    void tracked(TrackedEvent event, int index);

    /** Gives the next event a key by which a repeat of it is known for a year. */
    default void nextRowIs(String rowKey) {}
  }

  /**
   * Gives the entries that were no event.
   *
   * @param events repairs, scrubs and stacks by the project's rules
   * @throws dev.stackroll.model.Problem if the post as a whole is refused
   */
  List<Rejection> read(Submission submission, EventReader events, Sink sink);
}
