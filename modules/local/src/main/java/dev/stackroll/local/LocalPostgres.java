package dev.stackroll.local;

import java.nio.file.Path;

/** A private server, run from the PostgreSQL that is installed on this machine. */
public final class LocalPostgres {
  private LocalPostgres() {}

  /**
   * Starts the folder's server, or takes it over, and returns once it accepts connections at {@code
   * postgresql://stackroll:PASSWORD@127.0.0.1:PORT/stackroll}.
   *
   * @throws LocalServiceException saying what to mend
   */
  public static LocalService start(Path folder) {
    return ServiceSupervisor.start("PostgreSQL", folder, PostgresRecipe::new);
  }
}
