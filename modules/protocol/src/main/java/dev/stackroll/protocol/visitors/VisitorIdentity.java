package dev.stackroll.protocol.visitors;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.schema.EventSchema;
import org.jspecify.annotations.Nullable;

/** The facts that tell one visitor from another. Stackroll keeps only a hash of them. */
public record VisitorIdentity(
    @Nullable String id, @Nullable String address, @Nullable String userAgent) {
  public static final VisitorIdentity NOBODY = new VisitorIdentity(null, null, null);

  /** Each part is normalised, so that every route gives a person the same hash. */
  public VisitorIdentity {
    id = id == null || id.isBlank() ? null : Text.storable(id);
    address =
        address == null
            ? null
            : Text.storable(IpAddresses.canonical(Text.truncate(address, EventSchema.NAME_CHARS)));
    userAgent =
        userAgent == null || userAgent.isBlank()
            ? null
            : Text.storable(Text.truncate(userAgent.strip(), UserAgentParser.MAX_CHARS));
  }

  public static VisitorIdentity ofSender(Submission submission) {
    return new VisitorIdentity(null, submission.senderAddress(), submission.userAgent());
  }

  /**
   * Identifies the person whom an error or a log happened to, from the request in the event or else
   * from the browser that sent it.
   */
  public static VisitorIdentity ofEvent(Event event, Submission submission) {
    JsonNode request = event.data().path("@request");
    String address = request.path("client_ip_address").textValue();
    String agent = request.path("user_agent").textValue();
    // A browser that asks for its address to be stored need not repeat its User-Agent.
    if (address != null && (agent != null || !address.equals(submission.senderAddress()))) {
      return new VisitorIdentity(event.identity(), address, agent);
    }
    String header = submission.userAgent();
    return header != null && UserAgentParser.isBrowser(header)
        ? new VisitorIdentity(event.identity(), submission.senderAddress(), header)
        : new VisitorIdentity(event.identity(), address, null);
  }

  /** The parts are personal data, so they are kept out of logs. */
  @Override
  public String toString() {
    return "VisitorIdentity";
  }
}
