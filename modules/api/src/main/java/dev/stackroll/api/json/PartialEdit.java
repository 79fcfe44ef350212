package dev.stackroll.api.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** An edit that may leave out any field of its record, which then stays as it is stored. */
public final class PartialEdit<T> extends Edit<T> {
  public PartialEdit(byte[] body, Class<T> type) {
    super(body, type);
  }

  /** Checks {@code expected}, and lays the sent fields over the stored thing's reply record. */
  public RequestBody<T> appliedTo(Object stored) {
    requireUnchanged(stored);
    ObjectNode sent = ((ObjectNode) json()).removeNulls();
    JsonNode whole = ApiJson.tree(stored).setAll(sent);
    return new RequestBody<>(() -> whole, type);
  }
}
