package dev.stackroll.server;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Chooses the command line's Logback file. None lies at the root of the class path, where it would
 * take over the log of an application that embeds the server.
 */
final class Logging {
  private static final String PROPERTY = "logback.configurationFile";
  private static final String BUILT_IN = "dev/stackroll/server/logback.xml";

  private Logging() {}

  /** This has no effect once a logger exists. */
  static void chooseFile() {
    if (System.getProperty(PROPERTY) == null) {
      Path installed = Installation.defaultSettingsFile().resolveSibling("logback.xml");
      System.setProperty(
          PROPERTY, Files.exists(installed) ? installed.toUri().toString() : BUILT_IN);
    }
  }
}
