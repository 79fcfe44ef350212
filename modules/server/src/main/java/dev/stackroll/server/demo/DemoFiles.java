package dev.stackroll.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.yaml.snakeyaml.Yaml;

/** Reads the demo's YAML into records. */
final class DemoFiles {
  private static final JsonMapper MAPPER =
      JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();

  private DemoFiles() {}

  static <T> T read(String name, Class<T> type) {
    try {
      Object tree =
          new Yaml().load(Resources.toString(Resources.getResource(DemoFiles.class, name), UTF_8));
      return MAPPER.convertValue(tree, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
