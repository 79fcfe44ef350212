package dev.stackroll.server.cli;

import com.google.common.base.Joiner;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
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
  private static final String EXTENSION = ".map";

  @Option(
      names = "--release",
      required = true,
      paramLabel = "RELEASE",
      description = "As its events name it.")
  private String release = "";

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A .map file, or a folder of the build to search for them.")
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
        String file = name.substring(0, name.length() - EXTENSION.length());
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
          all.filter(file -> file.toString().endsWith(EXTENSION) && Files.isRegularFile(file))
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
}
