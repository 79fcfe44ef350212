package dev.stackroll.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** What {@link ServiceSupervisor} needs to know about one kind of server. */
interface ServerRecipe {
  /** The folder in which the server's programs are installed. */
  Path programs();

  /** Starts with the id of the main process. */
  Path pidFile();

  /** The signal that asks for a prompt, clean stop. */
  String stopSignal();

  URI url() throws IOException;

  /** Fills the empty {@code run} folder. */
  void configure(Path run, LaunchContext launch) throws IOException;

  /** Makes the data ready for a server, while none is running. */
  default void prepareData(LaunchContext launch, Steps steps)
      throws IOException, InterruptedException {}

  /** Every process that this starts must show the folder's mark in its command line. */
  List<String> command(LaunchContext launch) throws IOException;

  boolean isUsable() throws IOException, InterruptedException;

  /** Runs a program to its end as the service's user, writing to the service's log. */
  interface Steps {
    void run(List<String> command, String input) throws IOException, InterruptedException;
  }

  interface Factory {
    ServerRecipe create(ServiceFolder folder) throws IOException, InterruptedException;
  }
}
