package dev.stackroll.client;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads the arrays of a reply. */
final class JsonLists {
  private JsonLists() {}

  static <T> List<T> of(JsonObject json, String field, Function<JsonObject, T> reader) {
    JsonArray array = json.getJsonArray(field);
    return IntStream.range(0, array.size()).mapToObj(array::getJsonObject).map(reader).toList();
  }

  /** Gives an empty list if the field is missing. */
  static List<String> texts(JsonObject json, String field) {
    return json.getJsonArray(field, JsonArray.of()).stream().map(String::valueOf).toList();
  }
}
