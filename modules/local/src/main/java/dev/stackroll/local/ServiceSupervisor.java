package dev.stackroll.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes over the server that is running in a folder, or kills its remains and starts another. */
final class ServiceSupervisor {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceSupervisor.class);

  /** This is long enough to replay a full write-ahead log on a busy machine. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

  /** After this the server is killed, and recovers from its own log at the next start. */
  private static final Duration STOP_TIMEOUT = Duration.ofMinutes(1);

  /** Others, such as PGDATA, JAVA_TOOL_OPTIONS or our secrets, must not reach a service. */
  private static final Set<String> INHERITED_VARIABLES = Set.of("PATH", "LD_LIBRARY_PATH");

  private final String name;
  private final ServiceFolder folder;
  private final ServerRecipe recipe;
  private final MarkedProcesses processes;

  private ServiceSupervisor(String name, ServiceFolder folder, ServerRecipe recipe)
      throws IOException {
    this.name = name;
    this.folder = folder;
    this.recipe = recipe;
    this.processes = new MarkedProcesses(folder.mark());
  }

  static LocalService start(String name, Path path, ServerRecipe.Factory recipes) {
    try {
      ServiceFolder folder = ServiceFolder.open(path);
      return new ServiceSupervisor(name, folder, recipes.create(folder)).start();
    } catch (IOException e) {
      throw new LocalServiceException(
          "%s could not start in %s: %s. Check that this user may write there, and the free space."
              .formatted(name, path, e),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LocalServiceException("The start of " + name + " was interrupted.", e);
    }
  }

  private LocalService start() throws IOException, InterruptedException {
    Optional<ProcessHandle> survivor = mainProcess();
    if (survivor.isPresent() && awaitUsable(() -> processes.includes(survivor.get()))) {
      LOG.info("Took over the running {} (process {})", name, survivor.get().pid());
      return new RunningService(recipe.url(), survivor.get(), this);
    }
    processes.killAll();
    // Until this returns the caller has nothing to close, so an early exit is handled here.
    Thread hook = new Thread(this::killWithoutWaiting, "abandon-" + name);
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      startNewServer();
      return new RunningService(
          recipe.url(), mainProcess().orElseThrow(this::stoppedWhileStarting), this);
    } catch (IOException | InterruptedException | RuntimeException e) {
      killWithoutWaiting();
      throw e;
    } finally {
      removeHook(hook);
    }
  }

  private void startNewServer() throws IOException, InterruptedException {
    LOG.info("Starting {} in {}", name, folder.path());
    LaunchContext launch = LaunchContext.arrange(folder, recipe.installFolder());
    folder.choosePort();
    folder.startNewLog();
    Path run = folder.files().resolve("run");
    ExternalCommands.output("rm", "-rf", run.toString());
    recipe.writeConfiguration(LaunchContext.createFolder(run, "rwx------"));
    launch.giveToAccount(run);
    recipe.prepareData(launch, (command, input) -> runStep(launch, command, input));

    Process launcher = spawn(launch, recipe.command(launch), "");
    BooleanSupplier alive = () -> launcher.isAlive() || !processes.list().isEmpty();
    if (!awaitUsable(alive)) {
      throw alive.getAsBoolean()
          ? failure("was not ready after " + START_TIMEOUT.toMinutes() + " minutes")
          : stoppedWhileStarting();
    }
  }

  private void runStep(LaunchContext launch, List<String> command, String input)
      throws IOException, InterruptedException {
    if (spawn(launch, command, input).waitFor() != 0) {
      throw failure("could not prepare its data");
    }
  }

  private Process spawn(LaunchContext launch, List<String> command, String input)
      throws IOException {
    var builder =
        new ProcessBuilder(launch.commandLine(command))
            .directory(new File("/"))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(folder.log().toFile()));
    builder.environment().keySet().retainAll(INHERITED_VARIABLES);
    // A JVM needs a UTF-8 locale to open a path that is not ASCII.
    builder.environment().put("LC_ALL", ServiceAccount.IS_LINUX ? "C.UTF-8" : "en_US.UTF-8");
    Process process = builder.start();
    try (var in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    return process;
  }

  private boolean awaitUsable(BooleanSupplier alive) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (mainProcess().isEmpty() || !recipe.isUsable()) {
      if (!alive.getAsBoolean() || System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(MarkedProcesses.POLL_MILLIS);
    }
    return true;
  }

  private Optional<ProcessHandle> mainProcess() throws IOException {
    return MarkedProcesses.namedInPidFile(recipe.pidFile()).filter(processes::includes);
  }

  private void stop(ProcessHandle main) {
    // If it has died already, the folder's other processes may belong to its successor.
    if (!processes.includes(main)) {
      return;
    }
    try {
      ExternalCommands.succeeds(
          "/bin/sh", "-c", "kill -s %s %d".formatted(recipe.stopSignal(), main.pid()));
      if (!MarkedProcesses.awaitEnd(main, STOP_TIMEOUT)) {
        LOG.warn("{} did not stop in {} s and will be killed", name, STOP_TIMEOUT.toSeconds());
      }
      processes.killAll();
    } catch (IOException e) {
      throw new LocalServiceException(name + " could not be stopped: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void killWithoutWaiting() {
    processes.list().forEach(ProcessHandle::destroyForcibly);
  }

  private static void removeHook(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is already running, as it should.
    }
  }

  private LocalServiceException stoppedWhileStarting() {
    return failure("stopped while starting");
  }

  private LocalServiceException failure(String what) {
    String summary =
        "%s %s. Mend what its log reports, then start again. %s"
            .formatted(name, what, folder.log());
    try {
      return new LocalServiceException(summary + " ends with:\n" + folder.logTail());
    } catch (IOException e) {
      return new LocalServiceException(summary + " cannot be read.", e);
    }
  }

  private record RunningService(URI url, ProcessHandle process, ServiceSupervisor supervisor)
      implements LocalService {
    @Override
    public void close() {
      supervisor.stop(process);
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
      return "%s on port %d".formatted(supervisor.name, url.getPort());
    }
  }
}
