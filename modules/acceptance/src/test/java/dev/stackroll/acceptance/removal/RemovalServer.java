package dev.stackroll.acceptance.removal;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;

/** One server for the tests that sweep or break indices, which the shared one's must not meet. */
record RemovalServer(TestServer server, DirectStoreAccess stores) implements AutoCloseable {
  /** In mid-month, so that a few days back is the same index and the same slice. */
  static final Instant START = Instant.parse("2031-05-20T12:00:00Z");

  static final Map<String, String> SETTINGS =
      Map.of("STACKROLL_ALERTS_ALLOWED_NETWORKS", "127.0.0.1");

  private static RemovalServer start() {
    TestServer server = TestServer.start(SETTINGS);
    server.clock().set(START);
    return new RemovalServer(server, new DirectStoreAccess(server));
  }

  ApiClient admin() {
    return server.admin();
  }

  void sweep() {
    admin().post("admin/sweep").expect(204);
  }

  @Override
  public void close() {
    try (stores) {
      server.close();
    }
  }

  /** Hands every test's constructor the one server of the run. */
  static final class Shared implements org.junit.jupiter.api.extension.ParameterResolver {
    @Override
    public boolean supportsParameter(
        org.junit.jupiter.api.extension.ParameterContext parameter,
        org.junit.jupiter.api.extension.ExtensionContext context) {
      return parameter.getParameter().getType() == RemovalServer.class;
    }

    @Override
    public RemovalServer resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(RemovalServer.class, key -> start(), RemovalServer.class);
    }
  }
}
