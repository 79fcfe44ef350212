package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Text;
import org.jspecify.annotations.Nullable;

/** The facts that tell one visitor from another. Stackroll keeps only a hash of them. */
public record Who(@Nullable String id, @Nullable String address, @Nullable String agent) {
  public static final Who NOBODY = new Who(null, null, null);

  /** Each part is normalised, so that every route gives a person the same hash. */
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

  public static Who ofSender(Submission submission) {
    return new Who(null, submission.senderAddress(), submission.userAgent());
  }

  /**
   * Identifies the person whom an error or a log happened to, from the request in the event or else
   * from the browser that sent it.
   */
  public static Who of(Event event, Submission submission) {
    JsonNode request = event.data().path("@request");
    String address = request.path("client_ip_address").textValue();
    String agent = request.path("user_agent").textValue();
    // A browser that asks for its address to be stored need not repeat its User-Agent.
    if (address != null && (agent != null || !address.equals(submission.senderAddress()))) {
      return new Who(event.identity(), address, agent);
    }
    String header = submission.userAgent();
    return header != null && UserAgents.isBrowser(header)
        ? new Who(event.identity(), submission.senderAddress(), header)
        : new Who(event.identity(), address, null);
  }

  /** The parts are personal data, so they are kept out of logs. */
  @Override
  public String toString() {
    return "VisitorIdentity";
  }
}
