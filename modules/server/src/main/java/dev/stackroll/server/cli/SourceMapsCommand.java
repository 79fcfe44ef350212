package dev.stackroll.server.cli;

import com.google.common.base.Joiner;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "source-maps",
    description = "Uploads a release's source maps. Run it before the release goes live.")
public final class SourceMapsCommand implements Callable<Integer> {
  private static final Pattern EXTENSION = Pattern.compile("\\.map(?:\\.gz)?$");

  @Option(
      names = "--release",
      required = true,
      paramLabel = "RELEASE",
      description = "As its events name it.")
  private String release = "";

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A .map or .map.gz file, or a folder of the build to search for them.")
  private List<Path> paths = List.of();

  @CommandLine.Mixin private final ServerOptions server = new ServerOptions();

  @Override
  public Integer call() throws IOException {
    CommandApiClient api = server.connect();
    String route = api.projectPath() + "/source-maps";
    for (Path path : paths) {
      for (Path map : mapsIn(path)) {
        String name =
            Joiner.on('/').join(map.equals(path) ? map.getFileName() : path.relativize(map));
        String file = EXTENSION.matcher(name).replaceFirst("");
        try {
          HttpRequest.Builder request = api.request(route, "release", release, "file", file);
          api.json(request.PUT(HttpRequest.BodyPublishers.ofFile(map)));
        } catch (Problem refused) {
          throw new Problem(refused.code(), map + ": " + refused.getMessage(), refused);
        }
        server.out().println("Uploaded the map of " + file);
      }
    }
    return ExitCode.OK;
  }

  private static List<Path> mapsIn(Path path) throws IOException {
    try (Stream<Path> all = Files.walk(path)) {
      List<Path> maps =
          all.filter(file -> EXTENSION.matcher(file.toString()).find() && Files.isRegularFile(file))
              .filter(file -> file.equals(path) || !isCompressedCopy(file))
              .sorted()
              .toList();
      if (maps.isEmpty()) {
        throw new Problem(
            Problem.Code.INVALID_REQUEST,
            "%s holds no .map file. Turn on source maps in the build.".formatted(path));
      }
      return maps;
    }
  }

  /** A build may leave a map both plain and compressed. */
  private static boolean isCompressedCopy(Path map) {
    Path plain = Path.of(EXTENSION.matcher(map.toString()).replaceFirst(".map"));
    return !plain.equals(map) && Files.exists(plain);
  }
}
