package dev.stackroll.acceptance.searching;

import com.google.common.collect.ObjectArrays;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.StoreScope;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A server with a generated project, and a neighbour with like events that must never show in it.
 * Tests only read it, and put the clock back if they move it.
 */
record GeneratedProject(TestServer server, ProjectHistory history, ProjectHistory neighbour)
    implements AutoCloseable {
  static final Instant NOW = Instant.parse("2026-04-10T12:00:00Z");
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  /** Several times as many as the server looks at in one go. */
  private static final int STACKS = 450;

  private static final int NEIGHBOURS_STACKS = 40;

  private static GeneratedProject create() {
    TestServer server = TestServer.start(Map.of());
    try {
      server.clock().set(NOW.minusSeconds(3 * 3_600));
      ProjectHistory neighbour = ProjectHistory.play(server, "Neighbour", NEIGHBOURS_STACKS);
      ProjectHistory history = ProjectHistory.play(server, "Shop", STACKS);
      server.clock().set(NOW);
      server.copyRollups();
      return new GeneratedProject(server, history, neighbour);
    } catch (RuntimeException | AssertionError failure) {
      try (server) {
        throw failure;
      }
    }
  }

  ApiClient api() {
    return server.admin();
  }

  TestProject project() {
    return history.project();
  }

  /** Those that reads must show: neither dropped nor of a deleted stack. */
  List<OracleFacts> events() {
    return history.events();
  }

  List<OracleFacts> stacks() {
    return history.stacks();
  }

  SearchOracle oracle() {
    return new SearchOracle(events(), stacks());
  }

  /** Reads a route of the project. */
  ApiReply get(String route, String... query) {
    return api().get(project().path(route), query);
  }

  ApiReply get(String route, OracleFilter filter, OracleTimeRange time, String... query) {
    String[] selection = {"filter", filter.text(), "time", time.text()};
    return get(route, ObjectArrays.concat(selection, query, String.class));
  }

  @Override
  public void close() {
    server.close();
  }

  /**
   * Hands every test's constructor the one world of this JVM. The root context would not do: with
   * several forks, Surefire gives each class a new one.
   */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == GeneratedProject.class;
    }

    @Override
    public GeneratedProject resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getStore(StoreScope.LAUNCHER_SESSION, Namespace.GLOBAL)
          .getOrComputeIfAbsent(GeneratedProject.class, key -> create(), GeneratedProject.class);
    }
  }
}
