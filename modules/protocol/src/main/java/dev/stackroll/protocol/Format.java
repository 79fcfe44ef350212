package dev.stackroll.protocol;

import dev.stackroll.model.StackedEvent;
import java.util.List;

/** A format in which events are posted. Reading one is slow, so it must run off the event loop. */
public interface Format {
  Format EVENTS = (submission, reader, sink) -> reader.read(submission, sink::stacked);

  /** Receives each valid event as soon as it is read, with its index in the post. */
  interface Sink {
    void stacked(StackedEvent event, int index);

    void tracked(TrackedEvent event, int index);

    /** Gives the next event a key by which a repeat of it is recognised for a year. */
    default void nextRowIs(String rowKey) {}
  }

  /**
   * Passes the post's events to the sink, and returns the entries that were rejected.
   *
   * @throws dev.stackroll.model.Problem if the post as a whole is refused
   */
  List<Rejection> read(Submission submission, EventReader reader, Sink sink);
}
