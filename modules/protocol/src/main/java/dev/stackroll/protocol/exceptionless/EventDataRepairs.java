package dev.stackroll.protocol.exceptionless;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.browsers.ExternalErrors;
import dev.stackroll.protocol.browsers.SentryRejections;
import dev.stackroll.protocol.schema.CustomKeys;
import dev.stackroll.protocol.schema.EventSchema;
import dev.stackroll.protocol.schema.RepairNotes;
import dev.stackroll.protocol.schema.SchemaField;
import dev.stackroll.protocol.visitors.IpAddresses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the repairs to an event's {@code data} that involve several keys, and so cannot be made
 * while the JSON is being read.
 */
final class EventDataRepairs {
  private static final Pattern NAME_AND_VERSION = Pattern.compile("([^/\\s]++)/(\\d[^/\\s]*+)");
  private static final String CLIENT_ADDRESS = "client_ip_address";

  private EventDataRepairs() {}

  /** Returns the event's {@code data}, after moving in the known keys that were sent beside it. */
  static ObjectNode extractAndRepair(ObjectNode fields, RepairNotes notes) {
    ObjectNode data = fields.withObjectProperty("data");
    for (SchemaField field : EventSchema.DATA_KEYS) {
      JsonNode value = fields.get(field.name());
      if (value != null) {
        CustomKeys.putUnderFreeKey(data, field.name(), value);
      }
    }
    repairReferences(data, notes);
    if (data.path("@request").get("headers") instanceof ObjectNode headers) {
      replaceValues(headers, EventDataRepairs::toTextArray);
      headers.properties().forEach(EventDataRepairs::dropProxyAddresses);
    }
    if (data.get("@request") instanceof ObjectNode request && request.has(CLIENT_ADDRESS)) {
      request.put(CLIENT_ADDRESS, IpAddresses.firstInList(request.path(CLIENT_ADDRESS).asText()));
    }
    if (data.path("@stack").get("signature_data") instanceof ObjectNode pairs) {
      replaceValues(pairs, EventDataRepairs::toTextNode);
    }
    SentryRejections.putValueInMessage(data);
    ExternalErrors.setApart(fields);
    return data;
  }

  private static void dropProxyAddresses(Map.Entry<String, JsonNode> header) {
    String name = Text.lower(header.getKey());
    if ((name.endsWith("forwarded-for") || name.equals("forwarded"))
        && !header.getValue().isEmpty()) {
      header.setValue(
          Json.array().add(IpAddresses.firstInList(header.getValue().path(0).asText())));
    }
  }

  /** The sender's address is stored only if the event asks for it. */
  static void addSender(ObjectNode data, Submission submission) {
    if (data.get("@request") instanceof ObjectNode request
        && request.path(CLIENT_ADDRESS).asText().equals(IpAddresses.SENDER_PLACEHOLDER)) {
      request.remove(CLIENT_ADDRESS);
      putIfPresent(request, CLIENT_ADDRESS, submission.senderAddress());
    }
    ObjectNode client = Json.object();
    String agent = Strings.nullToEmpty(submission.senderAgent()).strip();
    Matcher product = NAME_AND_VERSION.matcher(Text.truncate(agent, EventSchema.NAME_CHARS));
    if (product.matches()) {
      putIfPresent(client, "user_agent", product.group(1));
      putIfPresent(client, "version", product.group(2));
    } else {
      putIfPresent(client, "user_agent", agent);
    }
    if (!client.isEmpty()) {
      data.set("@submission_client", client);
    }
  }

  private static void putIfPresent(ObjectNode object, String key, @Nullable String text) {
    if (text != null && !text.isEmpty()) {
      object.put(key, Text.storable(Text.truncate(text, EventSchema.NAME_CHARS)));
    }
  }

  /** A {@code @ref:} key must hold text, because events are looked up by it. */
  private static void repairReferences(ObjectNode data, RepairNotes notes) {
    List<String> notText = new ArrayList<>();
    data.forEachEntry(
        (key, value) -> {
          if (key.startsWith("@ref:") && !value.isTextual()) {
            notText.add(key);
          }
        });
    for (String key : notText) {
      JsonNode value = data.remove(key);
      if (value.isContainerNode()) {
        notes.addWrongType(key, "text");
        CustomKeys.putUnderFreeKey(data, "_" + key, value);
      } else if (!value.isNull()) {
        data.put(key, value.asText());
      }
    }
  }

  private static void replaceValues(ObjectNode object, UnaryOperator<JsonNode> replacement) {
    object.removeNulls();
    object.properties().forEach(each -> each.setValue(replacement.apply(each.getValue())));
  }

  private static JsonNode toTextArray(JsonNode value) {
    ArrayNode texts = Json.array();
    Stream<JsonNode> items = value.isArray() ? value.valueStream() : Stream.of(value);
    items.filter(item -> !item.isNull()).forEach(item -> texts.add(toTextNode(item)));
    return texts;
  }

  private static JsonNode toTextNode(JsonNode value) {
    return value.isTextual() ? value : TextNode.valueOf(value.toString());
  }
}
