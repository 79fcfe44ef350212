package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.UserAgents;
import dev.stackroll.protocol.Who;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An error that the tracker saw. It becomes an event with a stack, in the visit of its sender.
 *
 * @param error its {@code type}, {@code message}, {@code stack} and {@code handled}
 */
record BrowserError(
    Map<String, String> error,
    @Nullable Url page,
    @Nullable String release,
    @Nullable String environment)
    implements BrowserEvent {
  BrowserError {
    if (Stream.of("type", "message", "stack")
        .allMatch(part -> error.getOrDefault(part, "").isBlank())) {
      throw Fields.invalid("The error is empty. Give it a type, a message or a stack.");
    }
  }

  @Override
  public void deliver(
      Submission submission, Tracker tracker, EventReader events, Format.Sink sink) {
    Who who = Who.sending(submission);
    if (!tracker.dropsAsBot(who)) {
      // The reader would store the sender's address and User-Agent, and tie the whole visit to
      // them.
      var nameless =
          new Submission(
              Json.bytes(event(who, tracker)),
              null,
              UTF_8,
              submission.arrival(),
              submission.zone(),
              null,
              null);
      events.read(nameless, sink::stacked);
    }
  }

  private ObjectNode event(Who who, Tracker tracker) {
    ObjectNode event =
        Json.object().put("type", "error").put("release", release).put("environment", environment);
    event.put("handled", Boolean.parseBoolean(error.get("handled")));
    ObjectNode data = event.putObject("data");
    data.putObject("@simple_error")
        .put("type", error.get("type"))
        .put("message", error.get("message"))
        .put("stack_trace", error.get("stack"))
        .removeNulls();
    ObjectNode request = data.putObject("@request");
    if (page != null) {
      request.put("host", page.host()).put("path", tracker.page(page));
    }
    if (who.agent() != null) {
      request.set("data", UserAgents.SHARED.facts(who.agent()));
    }
    return event.removeNulls();
  }
}
