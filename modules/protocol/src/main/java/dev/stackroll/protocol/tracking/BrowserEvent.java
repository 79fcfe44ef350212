package dev.stackroll.protocol.tracking;

import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import java.util.List;

/** The one event of a request that anybody can send. It is parsed before its project is known. */
public interface BrowserEvent {
  /** An error's stack trace needs most of this size. */
  int MAX_BODY_BYTES = 64 * 1024;

  /** Passes the event to the sink, unless the project's options drop it. */
  void deliver(
      Submission submission, HitDeriver deriver, EventReader reader, PostFormat.EventSink sink);

  default PostFormat asFormat(HitDeriver deriver) {
    return (submission, reader, sink) -> {
      deliver(submission, deriver, reader, sink);
      return List.of();
    };
  }
}
