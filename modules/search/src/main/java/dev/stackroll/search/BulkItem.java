package dev.stackroll.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import io.vertx.core.buffer.Buffer;

/** One action of a bulk request, already encoded. */
public final class BulkItem {
  private static final byte NEWLINE = '\n';
  private static final byte[] NO_DOCUMENT = {};

  private final byte[] action;
  private final byte[] document;

  private BulkItem(String verb, ObjectNode target, byte[] document) {
    this(Json.bytes(Json.object().set(verb, target)), document);
  }

  private BulkItem(byte[] action, byte[] document) {
    this.action = action;
    this.document = document;
  }

  public static BulkItem index(String index, String id, byte[] document) {
    return new BulkItem("index", target(index, id), document);
  }

  /** The engine keeps whichever write has the highest version, whatever their order. */
  static BulkItem indexVersion(String index, String id, long version, byte[] document) {
    ObjectNode target = target(index, id).put("version", version).put("version_type", "external");
    return new BulkItem("index", target, document);
  }

  static BulkItem delete(String index, String id) {
    return new BulkItem("delete", target(index, id), NO_DOCUMENT);
  }

  /** The same write, which the engine drops if the document was written under a later epoch. */
  public BulkItem underEpoch(long epoch) {
    // In place of the action's two closing braces.
    String open = new String(action, 0, action.length - 2, UTF_8);
    return new BulkItem(
        (open + ",\"version\":" + epoch + ",\"version_type\":\"external_gte\"}}").getBytes(UTF_8),
        document);
  }

  /** In bytes, as sent. */
  public int size() {
    return action.length + 1 + (document.length == 0 ? 0 : document.length + 1);
  }

  public void appendTo(Buffer body) {
    body.appendBytes(action).appendByte(NEWLINE);
    if (document.length > 0) {
      body.appendBytes(document).appendByte(NEWLINE);
    }
  }

  private static ObjectNode target(String index, String id) {
    return Json.object().put("_index", index).put("_id", id);
  }
}
