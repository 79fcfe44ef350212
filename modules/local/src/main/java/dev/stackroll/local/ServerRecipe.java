package dev.stackroll.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Tells the {@link ServiceSupervisor} how to start, check and stop one kind of server. */
interface ServerRecipe {
  Path installFolder();

  /** The first line of this file is the id of the main process. */
  Path pidFile();

  /** Names the signal that asks for a prompt, clean stop. */
  String stopSignal();

  URI url() throws IOException;

  void writeConfiguration(Path runFolder) throws IOException;

  /** This is called while no server is running. */
  default void prepareData(LaunchContext launch, StepRunner steps)
      throws IOException, InterruptedException {}

  /** Every process that this starts must show the folder's mark in its command line. */
  List<String> command(LaunchContext launch) throws IOException;

  boolean isUsable() throws IOException, InterruptedException;

  /** Runs a program to its end as the service's user, writing to the service's log. */
  interface StepRunner {
    void run(List<String> command, String input) throws IOException, InterruptedException;
  }

  interface Factory {
    ServerRecipe create(ServiceFolder folder) throws IOException, InterruptedException;
  }
}
