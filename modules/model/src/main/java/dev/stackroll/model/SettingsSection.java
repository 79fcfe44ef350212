package dev.stackroll.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;

/**
 * One part of a project's settings, with its JSON form in the API and in the store.
 *
 * @param name as it appears in the route {@code /projects/{id}/settings/NAME}
 * @param fields all the fields that the JSON may have
 * @param read gives a missing field its default, and throws a {@link Problem} for a bad one
 */
public record SettingsSection<T>(
    String name, List<String> fields, Function<JsonNode, T> read, Function<T, ObjectNode> write) {}
