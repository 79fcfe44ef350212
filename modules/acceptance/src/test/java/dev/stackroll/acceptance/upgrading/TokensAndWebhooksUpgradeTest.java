package dev.stackroll.acceptance.upgrading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Schema 13 kept the tokens of deleted projects, and no webhook's last attempt. */
@Tag("stores")
class TokensAndWebhooksUpgradeTest {
  private static final String ROWS =
      """
      INSERT INTO projects (name, time_zone, key, server_key) VALUES ('Shop', 'UTC', 'a', 'b');
      INSERT INTO tokens (name, secret_hash, role, project_ids, created_at) VALUES \
      ('Emptied', 'a', 'manage', '{}', now()), ('Admin', 'b', 'admin', '{}', now()), \
      ('Reader', 'c', 'read', '{1}', now());
      INSERT INTO webhooks (project_id, name, url, format, events, enabled, max_per_hour, \
      base_url, secret, created_at) VALUES (1, 'Team', '', 'json', '{}', true, 1, '', '', now());
      INSERT INTO webhook_deliveries (webhook_id, event, title, happened_at, created_at, state, \
      attempts, error) VALUES (1, 'test', '', now(), now(), 'delivered', 1, NULL), \
      (1, 'test', '', now(), now(), 'failed', 1, 'Refused'), \
      (1, 'stack_created', '', now(), now(), 'throttled', 0, 'Too many');
      """;

  @Test
  void aTokenWithNoProjectLeftIsDeletedAndAFailingWebhookIsKnownFromItsLog() throws Exception {
    TestStores shared = TestStores.shared();
    String name = shared.freshName();
    try (var stores = new DirectStoreAccess(name)) {
      new PostgresDump(name).restore(13, ROWS);

      Migrations.run(PostgresSettings.of(shared.postgresUrl(), name));

      assertThat(stores.sql("SELECT name FROM tokens"))
          .containsExactlyInAnyOrder("Admin", "Reader");
      assertThat(stores.sql("SELECT last_error FROM webhooks WHERE last_attempt_at IS NOT NULL"))
          .containsExactly("Refused");
    } finally {
      shared.drop(name);
    }
  }
}
