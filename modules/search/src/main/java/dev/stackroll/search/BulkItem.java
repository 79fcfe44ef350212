package dev.stackroll.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import io.vertx.core.buffer.Buffer;

/** One action of a bulk request, already encoded. */
public final class BulkItem {
  private static final byte NEWLINE = '\n';
  private static final byte[] NO_DOCUMENT = {};

  /** Above every epoch, with room for the engine to count on when the marker is deleted. */
  private static final long FINAL_VERSION = Long.MAX_VALUE / 2;

  private static final String CREATE = "create";

  private final byte[] action;
  private final byte[] document;

  private BulkItem(String verb, ObjectNode target, byte[] document) {
    this(Json.bytes(Json.object().set(verb, target)), document);
  }

  private BulkItem(byte[] action, byte[] document) {
    this.action = action;
    this.document = document;
  }

  /** The engine drops the write if it holds a document with this id. */
  public static BulkItem create(String index, String id, byte[] document) {
    return new BulkItem(CREATE, target(index, id), document);
  }

  /** The engine keeps whichever write has the highest version, whatever their order. */
  static BulkItem indexVersion(String index, String id, long version, byte[] document) {
    ObjectNode target = target(index, id).put("version", version).put("version_type", "external");
    return new BulkItem("index", target, document);
  }

  /** No other write of an event can replace this one. */
  static BulkItem indexForGood(String index, String id, byte[] document) {
    return indexVersion(index, id, FINAL_VERSION, document);
  }

  static BulkItem delete(String index, String id) {
    return new BulkItem("delete", target(index, id), NO_DOCUMENT);
  }

  /**
   * Turns a creation into a write that replaces what was written under this or an earlier epoch.
   */
  public BulkItem underEpoch(long epoch) {
    // This is what lies between the verb and the action's two closing braces.
    int start = ("{\"" + CREATE).length();
    String target = new String(action, start, action.length - 2 - start, UTF_8);
    String versioned = ",\"version\":" + epoch + ",\"version_type\":\"external_gte\"}}";
    return new BulkItem(("{\"index" + target + versioned).getBytes(UTF_8), document);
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
