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
    String address = request.path("client_ip_address").textValue();
    String agent = request.path("user_agent").textValue();
    // A browser that asks for its address to be stored need not repeat its User-Agent.
    if (address != null && (agent != null || !address.equals(submission.senderAddress()))) {
      return new Who(event.identity(), address, agent);
    }
    String sending = submission.userAgent();
    return sending != null && UserAgents.isOfBrowser(sending)
        ? new Who(event.identity(), submission.senderAddress(), sending)
        : new Who(event.identity(), address, null);
  }

  /** Keeps it out of logs. */
  @Override
  public String toString() {
    return "Who";
  }
}
