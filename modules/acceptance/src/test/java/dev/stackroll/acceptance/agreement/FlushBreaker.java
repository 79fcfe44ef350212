package dev.stackroll.acceptance.agreement;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import java.util.Map;

/** Breaks a server's flushes, and restarts it. */
record FlushBreaker(TestServer server) {
  /** The table that a flush writes together with the rollup rows. */
  static final String BEFORE_ROWS = "partitions";

  /** The table that a flush writes after them. */
  static final String AFTER_ROWS = "sessions";

  /** With no timed flushes, a test decides where each one falls. */
  static Map<String, String> settings(int workers, int writers) {
    return Map.of(
        "STACKROLL_INGESTION_WORKERS", Integer.toString(workers),
        "STACKROLL_INGESTION_ROLLUP_WRITERS", Integer.toString(writers),
        "STACKROLL_INGESTION_FLUSH_INTERVAL", "60m");
  }

  /** Sends events, and has their flush fail. */
  void failFlush(String table, Runnable send) {
    whileBroken(
        table,
        () -> {
          send.run();
          server.admin().post("flush").expect(503);
        });
  }

  /** Sends events, and stops the server in the middle of their flush. The next must replay them. */
  void crash(String table, Runnable send, Map<String, String> next) {
    whileBroken(
        table,
        () -> {
          send.run();
          assertThatThrownBy(server.stackroll()::close).hasMessageContaining("stay in the journal");
        });
    server.restart(next);
  }

  private void whileBroken(String table, Runnable action) {
    execute(
        "ALTER TABLE %s.%s ADD CONSTRAINT broken CHECK (false) NOT VALID"
            .formatted(server.name(), table));
    try {
      action.run();
    } finally {
      execute("ALTER TABLE %s.%s DROP CONSTRAINT broken".formatted(server.name(), table));
    }
  }

  private void execute(String sql) {
    try (var stores = new DirectStoreAccess(server)) {
      stores.sql("%s", sql);
    }
  }
}
