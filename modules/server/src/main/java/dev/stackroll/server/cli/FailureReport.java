package dev.stackroll.server.cli;

import dev.stackroll.local.LocalServiceException;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine.ExitCode;

/** Prints a failure that the operator can mend as one message, and a bug with its trace. */
public final class FailureReport {
  private FailureReport() {}

  /** Gives the exit code. */
  public static int print(Throwable failure, PrintWriter err) {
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
}
