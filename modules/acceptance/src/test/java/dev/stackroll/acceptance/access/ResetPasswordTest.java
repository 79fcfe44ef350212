package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.server.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class ResetPasswordTest {
  private final ApiClient admin = TestServer.shared().admin();
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void theCommandPrintsALinkForThatAccount() {
    admin.post("accounts", Map.of("email", "forgetful@example.com")).expect(201);

    assertThat(reset("Forgetful@Example.com")).isZero();

    String secret = URI.create(out.toString().strip()).getFragment();
    assertThat(admin.as(null).post("auth/link", Map.of("secret", secret)).expect(200).text("email"))
        .isEqualTo("forgetful@example.com");
  }

  @Test
  void anUnknownEmailIsNamed() {
    assertThat(reset("unknown@example.com")).isEqualTo(1);

    assertThat(err.toString()).contains("No account has the email 'unknown@example.com'");
  }

  private int reset(String email) {
    return Main.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(
            "reset-password",
            email,
            "--url",
            admin.base().toString(),
            "--token",
            admin.credential());
  }
}
