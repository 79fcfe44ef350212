package dev.stackroll.server.cli;

import static java.util.stream.Collectors.joining;

import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.server.settings.Installation;
import dev.stackroll.server.settings.Setting;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.server.wiring.DataFolder;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Writes what a server prints when it is ready: enough to post an event and see it ranked. */
final class WelcomeText {

  private static final String TEXT =
      """

      Stackroll %1$s is ready.

        URL          %2$s
        Admin token  %3$s
        Project      %4$s (id %5$d)
        Project key  %6$s
        Time zone    %8$s

      Send an error (a project's first event fixes its time zone, so choose that in the dashboard first):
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

  private WelcomeText() {}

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
        settings.publicUrl(port),
        token,
        Text.quoted(project.name()).replaceAll("\\p{Cntrl}", " "),
        project.id(),
        project.key(),
        tokenInCommand,
        project.timeZone().getId());
  }

  /** Gives the text for a node that lacks the role http, whose public URL leads to other nodes. */
  static String withoutApi(Settings settings, int port) {
    String roles =
        Stream.of(NodeRole.values())
            .filter(settings::has)
            .map(NodeRole::key)
            .collect(joining(", "));
    return WITHOUT_API.formatted(Installation.version(), roles, settings.directUrl(port));
  }

  /** This part follows the rest while the server has no account. */
  static String setup(Settings settings, String link, boolean showsSecrets) {
    return SETUP.formatted(
        OneTimeLinks.SETUP_LIFE.toHours(),
        showsSecrets ? link : whereToFind(DataFolder.setupLinkFile(settings.dataDir())));
  }

  private static String whereToFind(Path file) {
    return "(in the file %s)".formatted(file);
  }
}
