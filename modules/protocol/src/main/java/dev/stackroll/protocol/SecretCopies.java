package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.stackroll.protocol.secrets.KnownSecrets;
import dev.stackroll.protocol.stacking.Stacking;
import java.util.Set;

/**
 * Filters the copies of an event's secrets under its other keys. It spares what the event is
 * counted, grouped and found by, since a weak password may well equal a user's name.
 */
final class SecretCopies {
  private static final Set<String> SPARED_IN_EVENT =
      Set.of("type", "date", "id", "reference_id", "release", "environment");
  private static final Set<String> SPARED_IN_DATA = Set.of("@user", "@version", "@level");

  private final KnownSecrets known;

  SecretCopies(KnownSecrets known) {
    this.known = known;
  }

  void filter(ObjectNode event) {
    for (var field : event.properties()) {
      if (field.getKey().equals("data") && field.getValue() instanceof ObjectNode data) {
        data.properties().forEach(each -> each.setValue(inData(each.getKey(), each.getValue())));
        EventScrubbing.replaceKeys(data, this::ownKey);
      } else if (field.getKey().equals("source")) {
        field.setValue(name(field.getValue()));
      } else if (!SPARED_IN_EVENT.contains(field.getKey()) && !field.getValue().isNumber()) {
        field.setValue(inData(field.getKey(), field.getValue()));
      }
    }
  }

  private JsonNode inData(String key, JsonNode value) {
    if (SPARED_IN_DATA.contains(key) || key.startsWith("@ref:")) {
      return value;
    }
    return switch (key) {
      case "transaction" -> name(value);
      case "@stack" -> stack(value);
      case "@error", "@simple_error" -> error(value);
      case "@request" -> allBut(Set.of("client_ip_address", "user_agent"), value);
      case "@user_description" -> allBut(Set.of("email_address"), value);
      case "@environment", "@location" -> allBut(Set.of(), value);
      default -> value(value);
    };
  }

  private JsonNode name(JsonNode name) {
    return name.isTextual()
        ? EventScrubbing.replaced(name, known.filterName(name.textValue()))
        : value(name);
  }

  private JsonNode stack(JsonNode stack) {
    if (stack.path("signature_data") instanceof ObjectNode parts) {
      for (var part : parts.properties()) {
        boolean isMessage = part.getKey().equals(Stacking.MESSAGE);
        part.setValue(isMessage ? value(part.getValue()) : name(part.getValue()));
      }
      EventScrubbing.replaceKeys(parts, this::ownKey);
    }
    return allBut(Set.of("signature_data"), stack);
  }

  private JsonNode error(JsonNode error) {
    allBut(Set.of("type", "inner", "stack_trace", "target_method", "modules"), error);
    if (error.path("stack_trace").isTextual()) {
      ((ObjectNode) error).set("stack_trace", value(error.path("stack_trace")));
    }
    error.path("stack_trace").forEach(frame -> value(frame.path("data")));
    value(error.path("target_method").path("data"));
    if (error.has("inner")) {
      error(error.path("inner"));
    }
    return error;
  }

  /** The keys and the numbers of a known object belong to the schema, so they stay. */
  private JsonNode allBut(Set<String> spared, JsonNode object) {
    for (var member : object.properties()) {
      if (!spared.contains(member.getKey()) && !member.getValue().isNumber()) {
        member.setValue(value(member.getValue()));
      }
    }
    return object;
  }

  private JsonNode value(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(member -> member.setValue(value(member.getValue())));
      EventScrubbing.replaceKeys(object, this::ownKey);
    } else if (value instanceof ArrayNode array) {
      EventScrubbing.replaceItems(array, this::value);
    } else if (value.isTextual()) {
      return EventScrubbing.replaced(value, known.filter(value.textValue()));
    } else if (value.isIntegralNumber() && known.contains(value.asText())) {
      return TextNode.valueOf(Scrubber.FILTERED);
    }
    return value;
  }

  private String ownKey(String key) {
    return key.startsWith("@") ? key : known.filter(key);
  }
}
