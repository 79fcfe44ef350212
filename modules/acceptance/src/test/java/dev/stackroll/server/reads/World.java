package dev.stackroll.server.reads;

import com.google.common.collect.ObjectArrays;
import dev.stackroll.server.Answer;
import dev.stackroll.server.ApiClient;
import dev.stackroll.server.ApiClient.TestProject;
import dev.stackroll.server.TestServer;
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
record World(TestServer server, History history, History neighbour) implements AutoCloseable {
  static final Instant NOW = Instant.parse("2026-04-10T12:00:00Z");
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  /** Several times as many as the server looks at in one go. */
  private static final int STACKS = 450;

  private static final int NEIGHBOURS_STACKS = 40;

  private static World create() {
    TestServer server = TestServer.start(Map.of());
    try {
      server.clock().set(NOW.minusSeconds(3 * 3_600));
      History neighbour = History.play(server, "Neighbour", NEIGHBOURS_STACKS);
      History history = History.play(server, "Shop", STACKS);
      server.clock().set(NOW);
      server.copyRollups();
      return new World(server, history, neighbour);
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
  List<Facts> events() {
    return history.events();
  }

  List<Facts> stacks() {
    return history.stacks();
  }

  Oracle oracle() {
    return new Oracle(events(), stacks());
  }

  /** Reads a route of the project. */
  Answer get(String route, String... query) {
    return api().get(project().path(route), query);
  }

  Answer get(String route, Condition filter, Span time, String... query) {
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
      return parameter.getParameter().getType() == World.class;
    }

    @Override
    public World resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getStore(StoreScope.LAUNCHER_SESSION, Namespace.GLOBAL)
          .getOrComputeIfAbsent(World.class, key -> create(), World.class);
    }
  }
}
