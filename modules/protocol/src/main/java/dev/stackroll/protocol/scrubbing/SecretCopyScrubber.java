package dev.stackroll.protocol.scrubbing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.stackroll.protocol.secrets.KnownSecrets;
import dev.stackroll.protocol.stacking.Stacking;
import java.util.Set;

/**
 * Makes the second pass over one event: it filters copies of the secrets that the first pass found.
 * It spares the fields that events are counted, grouped and found by, because a weak password may
 * well equal a user's name.
 */
record SecretCopyScrubber(KnownSecrets known) {
  private static final Set<String> SPARED_IN_EVENT =
      Set.of("type", "date", "id", "reference_id", "release", "environment");
  private static final Set<String> SPARED_IN_DATA = Set.of("@user", "@version", "@level");

  void scrub(ObjectNode event) {
    for (var field : event.properties()) {
      if (field.getKey().equals("data") && field.getValue() instanceof ObjectNode data) {
        data.properties()
            .forEach(each -> each.setValue(scrubDataMember(each.getKey(), each.getValue())));
        SecretFieldScrubber.replaceKeys(data, this::scrubCustomKey);
      } else if (field.getKey().equals("source")) {
        field.setValue(scrubName(field.getValue()));
      } else if (!SPARED_IN_EVENT.contains(field.getKey()) && !field.getValue().isNumber()) {
        field.setValue(scrubDataMember(field.getKey(), field.getValue()));
      }
    }
  }

  private JsonNode scrubDataMember(String key, JsonNode value) {
    if (SPARED_IN_DATA.contains(key) || key.startsWith("@ref:")) {
      return value;
    }
    return switch (key) {
      case "transaction" -> scrubName(value);
      case "@stack" -> scrubManualStacking(value);
      case "@error", "@simple_error" -> scrubError(value);
      case "@request" -> scrubAllBut(Set.of("client_ip_address", "user_agent"), value);
      case "@user_description" -> scrubAllBut(Set.of("email_address"), value);
      case "@environment", "@location" -> scrubAllBut(Set.of(), value);
      default -> scrubValue(value);
    };
  }

  private JsonNode scrubName(JsonNode name) {
    return name.isTextual()
        ? SecretFieldScrubber.withinFieldLimit(name, known.filterInName(name.textValue()))
        : scrubValue(name);
  }

  private JsonNode scrubManualStacking(JsonNode stack) {
    if (stack.path("signature_data") instanceof ObjectNode parts) {
      for (var part : parts.properties()) {
        boolean isMessage = part.getKey().equals(Stacking.MESSAGE);
        part.setValue(isMessage ? scrubValue(part.getValue()) : scrubName(part.getValue()));
      }
      SecretFieldScrubber.replaceKeys(parts, this::scrubCustomKey);
    }
    return scrubAllBut(Set.of("signature_data"), stack);
  }

  private JsonNode scrubError(JsonNode error) {
    scrubAllBut(Set.of("type", "inner", "stack_trace", "target_method", "modules"), error);
    if (error.path("stack_trace").isTextual()) {
      ((ObjectNode) error).set("stack_trace", scrubValue(error.path("stack_trace")));
    }
    error.path("stack_trace").forEach(frame -> scrubValue(frame.path("data")));
    scrubValue(error.path("target_method").path("data"));
    if (error.has("inner")) {
      scrubError(error.path("inner"));
    }
    return error;
  }

  /** The keys and the numbers of a known object belong to the schema, so they stay. */
  private JsonNode scrubAllBut(Set<String> spared, JsonNode object) {
    for (var member : object.properties()) {
      if (!spared.contains(member.getKey()) && !member.getValue().isNumber()) {
        member.setValue(scrubValue(member.getValue()));
      }
    }
    return object;
  }

  private JsonNode scrubValue(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(member -> member.setValue(scrubValue(member.getValue())));
      SecretFieldScrubber.replaceKeys(object, this::scrubCustomKey);
    } else if (value instanceof ArrayNode array) {
      SecretFieldScrubber.replaceItems(array, this::scrubValue);
    } else if (value.isTextual()) {
      return SecretFieldScrubber.withinFieldLimit(value, known.filter(value.textValue()));
    } else if (value.isIntegralNumber() && known.contains(value.asText())) {
      return TextNode.valueOf(Scrubber.FILTERED);
    }
    return value;
  }

  private String scrubCustomKey(String key) {
    return key.startsWith("@") ? key : known.filter(key);
  }
}
