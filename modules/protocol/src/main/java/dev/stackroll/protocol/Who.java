package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Text;
import org.jspecify.annotations.Nullable;

/** What tells visitors apart. It is only ever hashed. */
public record Who(@Nullable String id, @Nullable String address, @Nullable String agent) {
  public static final Who NOBODY = new Who(null, null, null);

  /** One spelling for each, so that every route hashes a person alike. */
  public Who {
    id = id == null || id.isBlank() ? null : Text.storable(id);
    address =
        address == null
            ? null
            : Text.storable(Addresses.canonical(Text.cut(address, EventSchema.NAME_CHARS)));
    agent =
        agent == null || agent.isBlank()
            ? null
            : Text.storable(Text.cut(agent.strip(), UserAgents.MAX_CHARS));
  }

  /** Whoever made the request. */
  public static Who sending(Submission submission) {
    return new Who(null, submission.senderAddress(), submission.userAgent());
  }

  /**
   * The person whom an event with a stack happened to: that of its request, or of the browser that
   * sent it.
   */
  public static Who of(Event event, Submission submission) {
    JsonNode request = event.data().path("@request");
    if (request.has("client_ip_address")) {
      return new Who(
          event.identity(),
          request.path("client_ip_address").textValue(),
          request.path("user_agent").textValue());
    }
    String agent = submission.userAgent();
    return agent != null && UserAgents.isOfBrowser(agent)
        ? new Who(event.identity(), submission.senderAddress(), agent)
        : new Who(event.identity(), null, null);
  }

  /** Keeps it out of logs. */
  @Override
  public String toString() {
    return "Who";
  }
}
