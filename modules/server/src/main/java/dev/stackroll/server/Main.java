package dev.stackroll.server;

import dev.stackroll.server.cli.ExportCommand;
import dev.stackroll.server.cli.FailureReport;
import dev.stackroll.server.cli.ImportCommand;
import dev.stackroll.server.cli.ResetPasswordCommand;
import dev.stackroll.server.cli.ServeCommand;
import dev.stackroll.server.cli.SourceMapsCommand;
import dev.stackroll.server.settings.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The {@code stackroll} command. */
@Command(
    name = "stackroll",
    description = "Error tracking and product analytics.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      ServeCommand.class,
      ImportCommand.class,
      ExportCommand.class,
      SourceMapsCommand.class,
      ResetPasswordCommand.class
    })
public final class Main {
  private static final String BUILT_IN_LOGBACK_FILE = "dev/stackroll/server/logback.xml";

  private Main() {}

  public static void main(String[] arguments) {
    chooseLogbackFile();
    System.exit(commandLine().execute(arguments));
  }

  /**
   * This must run before any logger exists. No Logback file lies at the root of the class path,
   * where it would take over the log of an application that embeds the server.
   */
  private static void chooseLogbackFile() {
    Path installed = Installation.defaultSettingsFile().resolveSibling("logback.xml");
    String file = Files.exists(installed) ? installed.toUri().toString() : BUILT_IN_LOGBACK_FILE;
    System.getProperties().putIfAbsent("logback.configurationFile", file);
  }

  public static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> FailureReport.print(failure, command.getErr()));
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"stackroll " + Installation.version()};
    }
  }
}
