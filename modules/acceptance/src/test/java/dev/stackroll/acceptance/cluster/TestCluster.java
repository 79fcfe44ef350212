package dev.stackroll.acceptance.cluster;

import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.testkit.TestStores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Nodes in this JVM and on loopback, over one fresh schema of the test stores. */
final class TestCluster implements AutoCloseable {
  final String name = TestStores.shared().freshName();

  private final Path folder;
  private final List<Stackroll> running = new ArrayList<>();
  private final int firstPort = freePort();
  private int started;

  TestCluster(Path folder) {
    this.folder = folder;
  }

  /** The variables are names and values in turn. The first node must outlive the others. */
  Stackroll start(String roles, String... variables) {
    Map<String, String> environment =
        TestServer.environment(name, folder.resolve("node-" + started));
    environment.put("STACKROLL_CLUSTER_MEMBERS", "127.0.0.1:" + firstPort);
    environment.put(
        "STACKROLL_CLUSTER_PORT", Integer.toString(started++ == 0 ? firstPort : freePort()));
    environment.put("STACKROLL_CLUSTER_ROLES", roles);
    for (int i = 0; i < variables.length; i += 2) {
      environment.put("STACKROLL_" + variables[i], variables[i + 1]);
    }
    try {
      Stackroll node = Stackroll.start(Settings.of(environment), Clock.systemUTC());
      running.add(node);
      return node;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  void stop(Stackroll node) {
    running.remove(node);
    node.close();
  }

  static ApiClient admin(Stackroll node) {
    return new ApiClient(URI.create("http://127.0.0.1:" + node.port()), node.adminToken());
  }

  @Override
  public void close() {
    try {
      Lists.reverse(running).forEach(Stackroll::close);
    } finally {
      TestStores.shared().drop(name);
    }
  }

  private static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
