package dev.stackroll.acceptance.promised;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the OpenAPI document that a server gives. */
record ApiDescription(JsonNode document) {
  private static final String SCHEMAS = "#/components/schemas/";

  /** Each operation with its parameters, body and replies. */
  List<String> routes() {
    List<String> lines = new ArrayList<>();
    for (var path : document.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        if (!method.getKey().equals("parameters")) {
          String route = path.getKey() + " " + method.getKey().toUpperCase(Locale.ROOT);
          addOperation(route, method.getValue(), lines);
          path.getValue().path("parameters").forEach(shared -> addParameter(route, shared, lines));
        }
      }
    }
    return lines;
  }

  /** Each field of the named schemas, and each value of their enums. */
  List<String> schemas() {
    List<String> lines = new ArrayList<>();
    document
        .at("/components/schemas")
        .forEachEntry((name, schema) -> addSchema(name, schema, false, lines));
    return lines;
  }

  List<String> parameters(String path, String method) {
    JsonNode item = document.get("paths").required(path);
    return Stream.of(item, item.required(method))
        .flatMap(owner -> owner.path("parameters").valueStream())
        .map(parameter -> resolve(parameter).get("name").asText())
        .toList();
  }

  /** The fields of a reply that its schema does not have, and the required ones that it lacks. */
  List<String> faults(String path, String method, JsonNode reply) {
    JsonNode described =
        resolve(document.get("paths").required(path).at("/" + method + "/responses/200"));
    return faults(path + " ", described.requiredAt("/content/application~1json/schema"), reply);
  }

  private List<String> faults(String place, JsonNode reference, JsonNode value) {
    JsonNode schema = resolve(reference);
    if (schema.has("oneOf")) {
      return schema
          .get("oneOf")
          .valueStream()
          .map(choice -> faults(place, choice, value))
          .min(Comparator.comparing(List::size))
          .orElseThrow();
    }
    List<String> faults = new ArrayList<>();
    if (value.isArray()) {
      value.forEach(element -> faults.addAll(faults(place + "[]", schema.path("items"), element)));
    } else if (value.isObject()) {
      Map<String, JsonNode> fields = new HashMap<>();
      for (JsonNode part : parts(schema)) {
        part.path("properties").forEachEntry(fields::put);
        required(part).stream()
            .filter(name -> !value.has(name))
            .forEach(name -> faults.add(place + "." + name + " is missing"));
      }
      for (var field : value.properties()) {
        String inner = place + "." + field.getKey();
        if (fields.isEmpty() || fields.containsKey(field.getKey())) {
          JsonNode expected =
              fields.getOrDefault(field.getKey(), schema.path("additionalProperties"));
          faults.addAll(faults(inner, expected, field.getValue()));
        } else {
          faults.add(inner + " is not described");
        }
      }
    }
    return faults;
  }

  private List<JsonNode> parts(JsonNode schema) {
    List<JsonNode> parts = new ArrayList<>(List.of(schema));
    schema.path("allOf").forEach(part -> parts.addAll(parts(resolve(part))));
    return parts;
  }

  private void addOperation(String route, JsonNode operation, List<String> lines) {
    lines.add(route + " is " + operation.get("operationId").asText());
    operation.path("parameters").forEach(parameter -> addParameter(route, parameter, lines));
    addContent(route + " body", resolve(operation.path("requestBody")), lines);
    for (var response : operation.get("responses").properties()) {
      if (!response.getKey().equals("default")) {
        String reply = route + " " + response.getKey();
        JsonNode described = resolve(response.getValue());
        if (!described.has("content")) {
          lines.add(reply);
        }
        addContent(reply, described, lines);
        described
            .path("headers")
            .forEachEntry((name, header) -> lines.add(reply + " header " + name));
      }
    }
  }

  private void addParameter(String route, JsonNode reference, List<String> lines) {
    JsonNode parameter = resolve(reference);
    String where = parameter.get("in").asText();
    if (!where.equals("path")) {
      String name =
          route
              + (where.equals("query") ? " ?" : " " + where + " ")
              + parameter.get("name").asText();
      addSchema(name, parameter.path("schema"), parameter.path("required").asBoolean(), lines);
    }
  }

  private static void addContent(String place, JsonNode described, List<String> lines) {
    for (var content : described.path("content").properties()) {
      String type = content.getKey().equals("application/json") ? "json" : content.getKey();
      addSchema(place + " " + type, content.getValue().path("schema"), false, lines);
    }
  }

  private static void addSchema(
      String place, JsonNode schema, boolean required, List<String> lines) {
    String type =
        schema.has("$ref")
            ? schema.get("$ref").asText().replace(SCHEMAS, "")
            : schema.path("type").isArray()
                ? Joiner.on('|').join(texts(schema.get("type")))
                : schema.path("type").asText();
    String line =
        Joiner.on(' ')
            .skipNulls()
            .join(
                Strings.emptyToNull(type),
                required ? "required" : null,
                schema.has("default") ? "default " + schema.get("default") : null);
    if (!line.isEmpty()) {
      lines.add(place + ": " + line);
    } else if (!schema.has("allOf") && !schema.has("oneOf")) {
      lines.add(place);
    }
    schema.path("enum").forEach(value -> lines.add(place + " = " + value.asText()));
    schema
        .path("properties")
        .forEachEntry(
            (name, field) ->
                addSchema(place + "." + name, field, required(schema).contains(name), lines));
    if (schema.has("items")) {
      addSchema(place + "[]", schema.get("items"), false, lines);
    }
    if (schema.path("additionalProperties").isObject()) {
      addSchema(place + ".*", schema.get("additionalProperties"), false, lines);
    }
    for (String combination : List.of("allOf", "oneOf")) {
      schema.path(combination).forEach(part -> addSchema(place, part, false, lines));
    }
  }

  private static List<String> required(JsonNode schema) {
    return texts(schema.path("required"));
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private JsonNode resolve(JsonNode node) {
    return node.has("$ref")
        ? resolve(document.requiredAt(node.get("$ref").asText().substring(1)))
        : node;
  }
}
