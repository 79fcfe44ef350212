package dev.stackroll.server;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.net.HostAndPort;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.http.HttpSettings;
import dev.stackroll.model.Project;
import dev.stackroll.model.Role;
import dev.stackroll.model.Text;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** What a server prints once it is ready: enough to post an event and see it ranked. */
final class Welcome {
  private static final Set<String> EVERY_ADDRESS = Set.of("0.0.0.0", "::", "[::]");

  private static final String TEXT =
      """

      Stackroll %1$s is ready.

        URL          %2$s
        Admin token  %3$s
        Project      %4$s (id %5$d)
        Project key  %6$s

      Send an error:
        curl %2$s/api/v2/events -H 'Authorization: Bearer %6$s' -d '{"type":"error","message":"Hello, Stackroll"}'

      Rank the stacks (new events show within seconds):
        curl %2$s/api/v2/projects/%5$d/stack-rollups -H "Authorization: Bearer %7$s"
      """;

  private static final String WITHOUT_API =
      """

      Stackroll %1$s is ready.

        Roles        %2$s
        Health       %3$s/health/ready
        Metrics      %3$s/metrics

      The API and the dashboard are on the nodes that have the role http.
      """;

  private static final String SETUP =
      """
      Open the dashboard, and create its first account (the link works once, for %d hours):
        %s
      """;

  private Welcome() {}

  /**
   * A token that the operator chose is never repeated. The project's key is public.
   *
   * @param showsSecrets false if this text may go to a log
   */
  static String text(
      Settings settings, int port, String adminToken, Project project, boolean showsSecrets) {
    String token = adminToken;
    String tokenInCommand = adminToken;
    if (settings.adminToken() != null) {
      token = "(as in your settings)";
      tokenInCommand = "$" + Setting.ADMIN_TOKEN.variable();
    } else if (!showsSecrets) {
      Path file = DataFolder.adminTokenFile(settings.dataDir());
      token = whereToFind(file);
      tokenInCommand = "$(cat '%s')".formatted(file.toString().replace("'", "'\\''"));
    }
    return TEXT.formatted(
        Installation.version(),
        url(settings.http(), port),
        token,
        Text.quoted(project.name()).replaceAll("\\p{Cntrl}", " "),
        project.id(),
        project.key(),
        tokenInCommand);
  }

  /** For a node of a cluster that lacks the role http. The public URL leads to other nodes. */
  static String withoutApi(Settings settings, int port) {
    String roles =
        Stream.of(Role.values()).filter(settings::has).map(Role::key).collect(joining(", "));
    return WITHOUT_API.formatted(Installation.version(), roles, ownUrl(settings.http(), port));
  }

  /** Follows the text while the server has no account. */
  static String setup(Settings settings, String link, boolean showsSecrets) {
    return SETUP.formatted(
        OneTimeLinks.SETUP_LIFE.toHours(),
        showsSecrets ? link : whereToFind(DataFolder.setupLinkFile(settings.dataDir())));
  }

  private static String whereToFind(Path file) {
    return "(in the file %s)".formatted(file);
  }

  static String url(HttpSettings http, int port) {
    return requireNonNullElse(http.publicBase(), ownUrl(http, port));
  }

  static String ownUrl(HttpSettings http, int port) {
    String host = EVERY_ADDRESS.contains(http.host()) ? "localhost" : http.host();
    return "http://" + HostAndPort.fromParts(host, port);
  }
}
