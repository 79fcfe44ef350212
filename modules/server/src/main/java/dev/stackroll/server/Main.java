package dev.stackroll.server;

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
      Serve.class,
      Import.class,
      Export.class,
      UploadSourceMaps.class,
      ResetPassword.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Logging.chooseFile();
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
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
