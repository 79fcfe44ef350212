package dev.stackroll.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Setting;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.server.wiring.DataFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Runs the server until it is stopped with Ctrl-C or SIGTERM.",
    footer = "%nSTACKROLL_* variables override the settings file: see docs/reference/settings.md.")
public final class ServeCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);
  private static final String FIRST_PROJECT = "Default";

  @Option(
      names = "--demo",
      description = "Fill a project named Demo with a shop's visits and errors, once.")
  private boolean demo;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings file (default: config/stackroll.yaml of the installation).")
  private @Nullable Path settingsFile;

  private volatile boolean signalled;

  @Override
  public Integer call() {
    var exitCode = new CompletableFuture<Integer>();
    Thread serving = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(serving, exitCode), "shutdown"));
    try {
      serve();
      exitCode.complete(ExitCode.OK);
    } catch (Throwable failure) {
      exitCode.complete(FailureReport.print(failure, new PrintWriter(System.err, true, UTF_8)));
    }
    return exitCode.join();
  }

  private void stop(Thread serving, CompletableFuture<Integer> exitCode) {
    if (!exitCode.isDone()) {
      signalled = true;
      LOG.info("Stopping");
      serving.interrupt();
    }
    // Left alone, the JVM would report the signal, and not whether the stop was clean.
    Runtime.getRuntime().halt(exitCode.join());
  }

  private void serve() throws InterruptedException {
    Settings settings = readSettings();
    Stackroll server;
    try {
      server = Stackroll.start(settings, Clock.systemUTC());
    } catch (InterruptedException | RuntimeException failure) {
      if (signalled) {
        return;
      }
      throw failure;
    }
    try (server) {
      announceAndWait(settings, server);
    }
  }

  private void announceAndWait(Settings settings, Stackroll server) {
    try {
      System.out.println(prepareAndWelcome(settings, server));
      new CountDownLatch(1).await();
    } catch (InterruptedException stopRequested) {
      // The caller now closes the server, which is all that was asked.
    }
  }

  private String prepareAndWelcome(Settings settings, Stackroll server)
      throws InterruptedException {
    Project demoProject = demo ? server.demo().ensure() : null;
    if (!settings.servesHttp()) {
      // The first project and the setup link are left to a node that can show them.
      return WelcomeText.withoutApi(settings, server.port());
    }
    Project project = demoProject == null ? firstProject(server) : demoProject;
    String setupLink = server.issueSetupLink().await().orElse(null);
    DataFolder.storeSetupLink(settings.dataDir(), setupLink);
    boolean showsSecrets = outputIsTerminal();
    return WelcomeText.text(settings, server.port(), server.adminToken(), project, showsSecrets)
        + (setupLink == null ? "" : "\n" + WelcomeText.setup(settings, setupLink, showsSecrets));
  }

  /**
   * {@link System#console} cannot tell: on Java 17 it also needs the input to be a terminal, and on
   * Java 22 it needs no terminal at all.
   */
  private static boolean outputIsTerminal() throws InterruptedException {
    var test = new ProcessBuilder("/bin/sh", "-c", "test -t 1").redirectOutput(Redirect.INHERIT);
    try {
      return test.start().waitFor() == 0;
    } catch (IOException noShell) {
      return false;
    }
  }

  /** The demo gives each worker a rollup writer, whatever the settings say. */
  private Settings readSettings() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    Settings settings = Settings.ofFileOrDefault(settingsFile, environment);
    environment.put(
        Setting.INGESTION_ROLLUP_WRITERS.variable(),
        String.valueOf(settings.ingestion().workers()));
    return demo ? Settings.ofFileOrDefault(settingsFile, environment) : settings;
  }

  private static Project firstProject(Stackroll server) {
    List<Project> projects = server.projects().list(ProjectScope.ALL).await();
    return projects.isEmpty()
        ? server.projects().findOrCreate(FIRST_PROJECT, ZoneId.of("UTC")).await()
        : projects.get(0);
  }
}
