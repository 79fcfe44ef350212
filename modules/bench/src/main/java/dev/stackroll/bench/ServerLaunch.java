package dev.stackroll.bench;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the benchmarks have in common when they start a server. */
public final class ServerLaunch {
  private ServerLaunch() {}

  /** Gives a mutable map of settings. The name serves as the schema and as the index prefix. */
  public static Map<String, String> settings(
      Path dataDir, URI postgres, URI elasticsearch, String name) {
    Map<String, String> settings = new HashMap<>();
    settings.put("STACKROLL_DATA_DIR", dataDir.toString());
    settings.put("STACKROLL_HTTP_PORT", "0");
    settings.put("STACKROLL_POSTGRES_URL", postgres.toString());
    settings.put("STACKROLL_POSTGRES_SCHEMA", name);
    settings.put("STACKROLL_ELASTICSEARCH_URL", elasticsearch.toString());
    settings.put("STACKROLL_ELASTICSEARCH_INDEX_PREFIX", name);
    return settings;
  }

  /** The new JVM has the class path of this one, and inherits no {@code STACKROLL_*} variable. */
  public static ProcessBuilder jvm(
      List<String> options, Class<?> main, Map<String, String> settings) {
    var jvm = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin/java").toString());
    jvm.command().addAll(options);
    jvm.command().addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    jvm.environment().keySet().removeIf(name -> name.startsWith("STACKROLL_"));
    jvm.environment().putAll(settings);
    return jvm;
  }
}
