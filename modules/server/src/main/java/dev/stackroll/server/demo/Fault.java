package dev.stackroll.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.io.Resources;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/**
 * One thing that goes wrong in the shop, as {@code faults.yaml} tells it.
 *
 * @param weight how common it is beside the others
 * @param releases those that have it; none means all
 * @param users how many customers it can strike
 * @param message in which each {@code #} becomes a number
 * @param trace for an error, frames as {@code function file:line}, top first
 */
record Fault(
    int weight,
    String type,
    String service,
    @Nullable List<String> releases,
    int users,
    @Nullable String source,
    @Nullable String level,
    @Nullable String error,
    @Nullable String message,
    @Nullable String path,
    @Nullable List<String> trace) {

  static List<Fault> all() {
    try {
      String yaml = Resources.toString(Resources.getResource(Fault.class, "faults.yaml"), UTF_8);
      Object faults = new Yaml().load(yaml);
      return Json.MAPPER.convertValue(faults, new TypeReference<List<Fault>>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isIn(String release) {
    return releases == null || releases.contains(release);
  }
}
