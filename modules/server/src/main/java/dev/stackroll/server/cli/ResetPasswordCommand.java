package dev.stackroll.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.net.http.HttpRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "reset-password",
    description =
        "Prints a one-time link that sets an account's password. It needs an admin token.")
public final class ResetPasswordCommand implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "EMAIL", description = "The account's email.")
  private String email = "";

  @CommandLine.Mixin private final ServerOptions server = new ServerOptions();

  @Override
  public Integer call() {
    CommandApiClient api = server.connect();
    String path = "/accounts/" + accountId(api) + "/password-link";
    JsonNode link = api.json(api.request(path).POST(HttpRequest.BodyPublishers.noBody()));
    // The link alone goes to standard output, for scripts.
    server.err().println("This link works once, until " + link.path("expires_utc").asText() + ":");
    server.out().println(link.path("url").asText());
    return ExitCode.OK;
  }

  private String accountId(CommandApiClient api) {
    for (JsonNode account : api.json(api.request("/accounts"))) {
      if (account.path("email").asText().equals(Text.lower(email.strip()))) {
        return account.path("id").asText();
      }
    }
    String message = "No account has the email %s. /api/v2/accounts lists those that exist.";
    throw new Problem(Problem.Code.NOT_FOUND, message.formatted(Text.quoted(email)));
  }
}
