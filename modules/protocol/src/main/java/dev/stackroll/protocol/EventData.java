package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The repairs to an event's {@code data} that span keys, and so cannot be made while reading. */
final class EventData {
  private static final Pattern NAME_AND_VERSION = Pattern.compile("([^/\\s]++)/(\\d[^/\\s]*+)");
  private static final String CLIENT_ADDRESS = "client_ip_address";

  private EventData() {}

  /** Takes {@code data} from an event's fields, with the known keys that were sent beside it. */
  static ObjectNode gather(ObjectNode fields, Notes notes) {
    ObjectNode data = fields.withObjectProperty("data");
    for (Field field : EventSchema.DATA_KEYS) {
      JsonNode value = fields.get(field.name());
      if (value != null) {
        OwnKeys.putBeside(data, field.name(), value);
      }
    }
    repairReferences(data, notes);
    if (data.path("@request").get("headers") instanceof ObjectNode headers) {
      replaceValues(headers, EventData::asTexts);
      headers.properties().forEach(EventData::dropProxies);
    }
    if (data.get("@request") instanceof ObjectNode request && request.has(CLIENT_ADDRESS)) {
      request.put(CLIENT_ADDRESS, Addresses.firstOf(request.path(CLIENT_ADDRESS).asText()));
    }
    if (data.path("@stack").get("signature_data") instanceof ObjectNode pairs) {
      replaceValues(pairs, EventData::asText);
    }
    return data;
  }

  private static void dropProxies(Map.Entry<String, JsonNode> header) {
    String name = Text.lower(header.getKey());
    if ((name.endsWith("forwarded-for") || name.equals("forwarded"))
        && !header.getValue().isEmpty()) {
      header.setValue(Json.array().add(Addresses.firstOf(header.getValue().path(0).asText())));
    }
  }

  /** The sender's address is stored only if the event asks for it. */
  static void putSender(ObjectNode data, Submission submission) {
    if (data.get("@request") instanceof ObjectNode request
        && request.path(CLIENT_ADDRESS).asText().equals(Addresses.OF_SENDER)) {
      request.remove(CLIENT_ADDRESS);
      put(request, CLIENT_ADDRESS, submission.senderAddress());
    }
    ObjectNode client = Json.object();
    String agent = Strings.nullToEmpty(submission.senderAgent()).strip();
    Matcher product = NAME_AND_VERSION.matcher(Text.cut(agent, EventSchema.NAME_CHARS));
    if (product.matches()) {
      put(client, "user_agent", product.group(1));
      put(client, "version", product.group(2));
    } else {
      put(client, "user_agent", agent);
    }
    if (!client.isEmpty()) {
      data.set("@submission_client", client);
    }
  }

  private static void put(ObjectNode object, String key, @Nullable String text) {
    if (text != null && !text.isEmpty()) {
      object.put(key, Text.storable(Text.cut(text, EventSchema.NAME_CHARS)));
    }
  }

  private static void repairReferences(ObjectNode data, Notes notes) {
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
        notes.wrongType(key, "text");
        OwnKeys.putBeside(data, "_" + key, value);
      } else if (!value.isNull()) {
        data.put(key, value.asText());
      }
    }
  }

  private static void replaceValues(ObjectNode object, UnaryOperator<JsonNode> replacement) {
    object.removeNulls();
    object.properties().forEach(each -> each.setValue(replacement.apply(each.getValue())));
  }

  private static JsonNode asTexts(JsonNode value) {
    ArrayNode texts = Json.array();
    Iterable<JsonNode> items = value.isArray() ? value : List.of(value);
    items.forEach(item -> texts.add(asText(item)));
    return texts;
  }

  private static JsonNode asText(JsonNode value) {
    return value.isTextual() ? value : TextNode.valueOf(value.toString());
  }
}
