package dev.stackroll.server;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.net.http.HttpRequest;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The command {@code stackroll reset-password}. */
@Command(
    name = "reset-password",
    description =
        "Prints a one-time link that sets an account's password. It needs an admin token.")
final class ResetPassword implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "EMAIL", description = "The account's email.")
  private String email = "";

  @CommandLine.Mixin private final RemoteOptions server = new RemoteOptions();

  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() {
    Remote remote = server.connect();
    JsonNode account =
        remote
            .json(remote.request("/accounts"))
            .valueStream()
            .filter(each -> each.path("email").asText().equals(Text.lower(email.strip())))
            .findFirst()
            .orElseThrow(
                () ->
                    new Problem(
                        Problem.Code.NOT_FOUND,
                        "No account has the email %s. /api/v2/accounts lists those that exist."
                            .formatted(Text.quoted(email))));
    JsonNode link =
        remote.json(
            remote
                .request("/accounts/" + account.path("id").asText() + "/password-link")
                .POST(HttpRequest.BodyPublishers.noBody()));

    // The link alone goes to standard output, for scripts.
    CommandLine line = requireNonNull(command).commandLine();
    line.getErr().println("This link works once, until " + link.path("expires_utc").asText() + ":");
    line.getOut().println(link.path("url").asText());
    return ExitCode.OK;
  }
}
