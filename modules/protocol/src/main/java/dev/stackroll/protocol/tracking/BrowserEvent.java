package dev.stackroll.protocol.tracking;

import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import java.util.List;

/** The one event of a request that anybody can send. It is read before its project is looked at. */
public interface BrowserEvent {
  /** Of the whole body. An error's trace needs most of it. */
  int MAX_BYTES = 64 * 1024;

  /** Hands the event over, unless the tracker drops it. The request tells its visitor and time. */
  void deliver(Submission submission, Tracker tracker, EventReader events, Format.Sink sink);

  default Format format(Tracker tracker) {
    return (submission, events, sink) -> {
      deliver(submission, tracker, events, sink);
      return List.of();
    };
  }
}
