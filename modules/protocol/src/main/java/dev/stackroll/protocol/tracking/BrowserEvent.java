package dev.stackroll.protocol.tracking;

import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import java.util.List;

/** The one event of a request that anybody can send. It is parsed before its project is known. */
public interface BrowserEvent {
  /** An error's stack trace needs most of this size. */
  int MAX_BYTES = 64 * 1024;

  /** Passes the event to the sink, unless the project's options drop it. */
  void deliver(Submission submission, Tracker tracker, EventReader reader, Format.Sink sink);

  default Format format(Tracker tracker) {
    return (submission, reader, sink) -> {
      deliver(submission, tracker, reader, sink);
      return List.of();
    };
  }
}
