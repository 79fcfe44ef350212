package dev.stackroll.server.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Knows the installed version and files, whose places the launch script sets as properties. */
public final class Installation {
  private Installation() {}

  public static String version() {
    try {
      return Resources.toString(
              Resources.getResource(Installation.class, "/dev/stackroll/server/version.txt"), UTF_8)
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path defaultDataDir() {
    return home().resolve("data");
  }

  public static Path defaultSettingsFile() {
    return home().resolve("config/stackroll.yaml");
  }

  public static Path elasticsearchDistribution() {
    String path = System.getProperty("stackroll.elasticsearch.home");
    if (path == null) {
      throw Problem.misconfigured(
          "There is no Elasticsearch to use. Set elasticsearch.url (STACKROLL_ELASTICSEARCH_URL),"
              + " or name an unpacked one in the system property stackroll.elasticsearch.home, as"
              + " scripts/run does.");
    }
    return Path.of(path);
  }

  private static Path home() {
    return Path.of(System.getProperty("stackroll.home", ""));
  }
}
