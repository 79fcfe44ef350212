package dev.stackroll.server;

import dev.stackroll.local.LocalServiceException;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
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
            (failure, command, parsed) -> report(failure, command.getErr()));
  }

  /** Prints a failure that the operator can mend as one message, and a bug with its trace. */
  static int report(Throwable failure, PrintWriter err) {
    if (failure instanceof NoSuchFileException missing) {
      err.println("stackroll: There is no file " + missing.getFile() + ".");
    } else if (failure instanceof IOException) {
      err.println("stackroll: " + failure);
    } else if (failure instanceof Problem || failure instanceof LocalServiceException) {
      err.println("stackroll: " + failure.getMessage());
    } else {
      failure.printStackTrace(err);
    }
    err.flush();
    return ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"stackroll " + Installation.version()};
    }
  }
}
