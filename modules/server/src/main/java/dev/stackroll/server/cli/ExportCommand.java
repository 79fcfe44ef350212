package dev.stackroll.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.model.Text;
import dev.stackroll.protocol.files.FileEventKind;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Writes a project's raw events, oldest first, in a form that import reads.")
public final class ExportCommand implements Callable<Integer> {
  @Option(names = "--kind", paramLabel = "stacked|tracked", description = "Default: stacked.")
  private FileEventKind kind = FileEventKind.STACKED;

  @Option(
      names = "--format",
      paramLabel = "jsonl|csv",
      description = "Default: csv if the file's name says so, else jsonl.")
  private @Nullable String format;

  @Option(names = "--filter", paramLabel = "FILTER")
  private @Nullable String filter;

  @Option(names = "--time", paramLabel = "TIME", description = "Default: all that is kept.")
  private @Nullable String time;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Gzipped if its name ends in .gz. Default: standard output.")
  private @Nullable Path output;

  @CommandLine.Mixin private final ServerOptions server = new ServerOptions();

  @Override
  public Integer call() throws IOException {
    CommandApiClient api = server.connect();
    String name = Text.lower(String.valueOf(output));
    boolean namedCsv = name.endsWith(".csv") || name.endsWith(".csv.gz");
    String chosen = requireNonNullElse(format, namedCsv ? "csv" : "jsonl");
    String path = api.projectPath() + "/export";
    String kindKey = Text.lower(kind.name());
    var request =
        api.request(path, "kind", kindKey, "format", chosen, "filter", filter, "time", time);
    try (InputStream rows = api.stream(request)) {
      if (output == null) {
        rows.transferTo(new FileOutputStream(FileDescriptor.out));
      } else {
        save(rows, output, name.endsWith(".gz"));
      }
    }
    return ExitCode.OK;
  }

  /** An export that breaks off must not pass for a whole one, or replace it. */
  private static void save(InputStream rows, Path file, boolean gzipped) throws IOException {
    Path partial = file.resolveSibling(file.getFileName() + ".part");
    try {
      try (OutputStream plain = Files.newOutputStream(partial);
          OutputStream out = gzipped ? new GZIPOutputStream(plain) : plain) {
        rows.transferTo(out);
      }
      Files.move(partial, file, StandardCopyOption.REPLACE_EXISTING);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
