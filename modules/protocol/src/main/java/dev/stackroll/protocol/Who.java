package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import org.jspecify.annotations.Nullable;

/** What tells visitors apart. It is only ever hashed. */
public record Who(@Nullable String id, @Nullable String address, @Nullable String agent) {
  public static final Who NOBODY = new Who(null, null, null);

  /** The person whom an event with a stack happened to. */
  public static Who of(Event event, Submission submission) {
    JsonNode request = event.data().path("@request");
    return new Who(
        event.identity(),
        request.path("client_ip_address").textValue(),
        request.path("user_agent").textValue());
  }

  /** Keeps it out of logs. */
  @Override
  public String toString() {
    return "Who";
  }
}
