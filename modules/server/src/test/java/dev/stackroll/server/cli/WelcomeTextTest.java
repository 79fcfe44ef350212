package dev.stackroll.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.server.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WelcomeTextTest {
  @Test
  void aNodeWithoutTheApiNamesItsRolesAndItsOwnAddressAndNoSecret() {
    Settings settings =
        Settings.of(
            Map.of(
                "STACKROLL_CLUSTER_MEMBERS", "127.0.0.1:5701",
                "STACKROLL_CLUSTER_ROLES", "writer,worker",
                "STACKROLL_ADMIN_TOKEN", "a-secret",
                "STACKROLL_HTTP_PUBLIC_URL", "https://errors.example.com",
                "STACKROLL_POSTGRES_URL", "postgresql://user:a-secret@db.example.com/stackroll",
                "STACKROLL_ELASTICSEARCH_URL", "https://search.example.com:9200"));

    assertThat(WelcomeText.withoutApi(settings, 5201))
        .contains("is ready", "worker, writer", "http://127.0.0.1:5201/health/ready")
        .doesNotContain("a-secret", "errors.example.com", "curl");
  }
}
