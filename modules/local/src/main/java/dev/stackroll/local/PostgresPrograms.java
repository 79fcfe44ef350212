package dev.stackroll.local;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds an installed PostgreSQL. scripts/lib/prerequisites.sh looks in the same places. */
final class PostgresPrograms {
  private static final int OLDEST_MAJOR = 15;
  private static final String FOLDER_VARIABLE = "STACKROLL_POSTGRES_BIN";
  private static final Pattern MAJOR = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

  private PostgresPrograms() {}

  /** Finds the bin folder of the major version that made the data, or of any recent one. */
  static Path find(OptionalInt dataMajor, Map<String, String> environment)
      throws IOException, InterruptedException {
    String override = environment.getOrDefault(FOLDER_VARIABLE, "");
    for (Path folder : override.isEmpty() ? usualPlaces(environment) : List.of(Path.of(override))) {
      if (Files.isExecutable(folder.resolve("postgres"))) {
        Path server = folder.resolve("postgres").toRealPath();
        int major = major(server);
        if (dataMajor.isPresent() ? major == dataMajor.getAsInt() : major >= OLDEST_MAJOR) {
          return server.resolve("..").normalize();
        }
      }
    }
    String wanted =
        dataMajor.isPresent()
            ? "The data was made by PostgreSQL %d and needs that major version, which"
                .formatted(dataMajor.getAsInt())
            : "PostgreSQL %d or later".formatted(OLDEST_MAJOR);
    throw new LocalServiceException(
        "%s was not found%s. Install it, or set %s to the folder that holds its `postgres` program."
            .formatted(wanted, override.isEmpty() ? "" : " in " + override, FOLDER_VARIABLE));
  }

  private static List<Path> usualPlaces(Map<String, String> environment) throws IOException {
    List<Path> places = new ArrayList<>();
    Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .forEach(places::add);
    places.addAll(binFoldersNewestFirst("/usr/lib/postgresql", "*"));
    places.addAll(binFoldersNewestFirst("/opt/homebrew/opt", "postgresql*"));
    places.addAll(binFoldersNewestFirst("/usr/local/opt", "postgresql*"));
    places.addAll(binFoldersNewestFirst("/home/linuxbrew/.linuxbrew/opt", "postgresql*"));
    String home = environment.getOrDefault("HOME", "");
    places.add(Path.of(home + "/.local/share/stackroll/tools/postgresql/bin"));
    places.add(Path.of("/opt/stackroll/tools/postgresql/bin"));
    return places;
  }

  private static List<Path> binFoldersNewestFirst(String parent, String glob) throws IOException {
    List<Path> folders = new ArrayList<>();
    if (Files.isDirectory(Path.of(parent))) {
      try (var versions = Files.newDirectoryStream(Path.of(parent), glob)) {
        versions.forEach(version -> folders.add(version.resolve("bin")));
      }
    }
    folders.sort(Comparator.reverseOrder());
    return folders;
  }

  /** Gives zero for an installation that does not run, so that the search goes on. */
  private static int major(Path server) throws InterruptedException {
    try {
      Matcher version = MAJOR.matcher(ExternalCommands.output(server.toString(), "--version"));
      return version.find() ? Integer.parseInt(version.group(1)) : 0;
    } catch (IOException broken) {
      return 0;
    }
  }
}
