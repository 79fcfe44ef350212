package dev.stackroll.server.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.server.wiring.DataFolder;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** This picocli mixin holds the options by which a command finds its server and project. */
final class ServerOptions {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

  @Option(
      names = "--url",
      paramLabel = "URL",
      defaultValue = "${env:STACKROLL_URL}",
      description = "The server (default: STACKROLL_URL, else the local one).")
  private @Nullable String url;

  @Option(
      names = {"--token", "--key"},
      paramLabel = "SECRET",
      defaultValue = "${env:STACKROLL_TOKEN:-${env:STACKROLL_KEY}}",
      description =
          "A token, or a project's server key (default: STACKROLL_TOKEN or STACKROLL_KEY, else the"
              + " local server's admin token).")
  private @Nullable String secret;

  @Option(
      names = "--project",
      paramLabel = "PROJECT",
      defaultValue = "${env:STACKROLL_PROJECT}",
      description =
          "Its id or name (default: STACKROLL_PROJECT, else the only one that the secret reaches).")
  private @Nullable String project;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The local server's settings file.")
  private @Nullable Path settingsFile;

  @Option(
      names = "--patience",
      paramLabel = "SECONDS",
      defaultValue = "600",
      description =
          "How long to keep retrying a busy or absent server (default: ${DEFAULT-VALUE}).")
  private int patienceSeconds;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  CommandApiClient connect() {
    URI server = server();
    Duration patience = Duration.ofSeconds(patienceSeconds);
    return new CommandApiClient(
        server, secretFor(server), Strings.emptyToNull(project), patience, err());
  }

  PrintWriter out() {
    return requireNonNull(command).commandLine().getOut();
  }

  PrintWriter err() {
    return requireNonNull(command).commandLine().getErr();
  }

  private URI server() {
    String text = Strings.isNullOrEmpty(url) ? localUrl() : url.strip();
    try {
      var server = new URI(CharMatcher.is('/').trimTrailingFrom(text));
      if (server.getHost() != null && text.matches("https?://[^@?#]+")) {
        return server;
      }
    } catch (URISyntaxException unreadable) {
      // The message below covers it, and does not repeat a URL that may hold a password.
    }
    throw Problem.misconfigured("The server's URL must read http[s]://HOST[:PORT][/PATH].");
  }

  private String localUrl() {
    Settings settings = localSettings();
    return settings.directUrl(settings.http().port());
  }

  /** The local admin token never leaves this machine unless it is named. */
  private String secretFor(URI server) {
    if (!Strings.isNullOrEmpty(secret)) {
      if (!secret.strip().matches("\\p{Graph}+")) {
        throw Problem.misconfigured(
            "A token or key is printable ASCII with no spaces. Copy it again.");
      }
      return secret.strip();
    }
    if (!Strings.isNullOrEmpty(url) && !LOOPBACK.matcher(server.getHost()).matches()) {
      throw new Problem(
          Problem.Code.UNAUTHENTICATED,
          "Give a token for %s, with --token or STACKROLL_TOKEN.".formatted(server));
    }
    Settings settings = localSettings();
    return settings.adminToken() != null
        ? settings.adminToken()
        : DataFolder.storedAdminToken(settings.dataDir());
  }

  private Settings localSettings() {
    return Settings.ofFileOrDefault(settingsFile, System.getenv());
  }
}
