package dev.stackroll.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.util.List;
import org.yaml.snakeyaml.Yaml;

/** Puts the API's description together from the files that each describe a part of it. */
final class OpenApi {
  private static final List<String> PARTS =
      List.of(
          "core",
          "tracking",
          "query",
          "journeys",
          "reports",
          "rules",
          "removal",
          "clients",
          "grouping",
          "files",
          "accounts",
          "views",
          "alerts",
          "live");

  private OpenApi() {}

  /** Blocks. */
  static ObjectNode document() throws IOException {
    ObjectNode document = Json.object();
    for (String part : PARTS) {
      String yaml =
          Resources.toString(
              Resources.getResource(OpenApi.class, "openapi/" + part + ".yaml"), UTF_8);
      JsonNode tree = Json.MAPPER.valueToTree(new Yaml().load(yaml));
      Json.MAPPER.readerForUpdating(document).readValue(tree);
    }
    return document;
  }
}
