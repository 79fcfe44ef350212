package dev.stackroll.bench.cluster;

import dev.stackroll.bench.ServerLaunch;
import dev.stackroll.bench.faults.BoundedWait;
import dev.stackroll.bench.faults.LossyServerProcess;
import dev.stackroll.bench.faults.RetryingClient;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Nodes in JVMs of their own, on loopback, over a fresh schema of the test stores. */
final class ClusterProcesses implements AutoCloseable {
  private static final int MAX_POOL_SIZE = 3;

  /** Gives the number of nodes, if every lane and partition has been taken in the present term. */
  private static final String SETTLED_NODES =
      """
      SELECT (SELECT count(*) FROM nodes) FROM cluster
      WHERE term = ALL(SELECT term FROM lanes) AND term = ALL(SELECT term FROM partitions)
      """;

  private final TestStores stores = TestStores.shared();
  private final String name = stores.freshName();
  private final String adminToken = UUID.randomUUID().toString();
  private final Vertx vertx = Vertx.vertx();
  private final Database database =
      new Database(vertx, PostgresSettings.of(stores.postgresUrl(), name), "audit", 1);
  private final Path folder;
  private final Random random;

  /** A frozen node would not notice that its input has ended. */
  private final Thread shutdownHook = new Thread(this::killAll);

  private final List<LossyServerProcess> started = new CopyOnWriteArrayList<>();

  /** A load balancer would send requests to these nodes. */
  private final List<LossyServerProcess> healthy = new CopyOnWriteArrayList<>();

  private final List<Integer> ports = new ArrayList<>();
  private final Set<Integer> endedPorts = ConcurrentHashMap.newKeySet();
  private final AtomicInteger requests = new AtomicInteger();

  ClusterProcesses(Path folder, Random random) {
    this.folder = folder;
    this.random = random;
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  /** Completes once the node answers. */
  FutureTask<LossyServerProcess> startNode() throws IOException {
    int port;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    ports.add(port);
    String node = "node-" + ports.size();
    var settings =
        ServerLaunch.settings(
            folder.resolve(node), stores.postgresUrl(), stores.elasticsearchUrl(), name);
    settings.put("STACKROLL_ADMIN_TOKEN", adminToken);
    settings.put("STACKROLL_ELASTICSEARCH_API_KEY", stores.elasticsearchApiKey().orElse(""));
    settings.put("STACKROLL_CLUSTER_PORT", Integer.toString(port));
    // The port of a node that has ended may be somebody else's by now.
    settings.put(
        "STACKROLL_CLUSTER_MEMBERS",
        ports.stream()
            .filter(each -> !endedPorts.contains(each))
            .map(each -> "127.0.0.1:" + each)
            .collect(Collectors.joining(",")));
    settings.put(
        "STACKROLL_INGESTION_WORKERS", Integer.toString(1 + random.nextInt(MAX_POOL_SIZE)));
    settings.put(
        "STACKROLL_INGESTION_ROLLUP_WRITERS", Integer.toString(1 + random.nextInt(MAX_POOL_SIZE)));
    settings.put("STACKROLL_INGESTION_MAX_BUFFERED_ROWS", "100000");

    var ofNode = new Random(random.nextLong());
    var starting =
        new FutureTask<>(
            () -> {
              var process = new LossyServerProcess(settings, folder.resolve(node + ".log"), ofNode);
              process.onExit(() -> endedPorts.add(port));
              started.add(process);
              healthy.add(process);
              return process;
            });
    new Thread(starting, node).start();
    return starting;
  }

  /** Sends no more requests to one node: the one that runs the singleton jobs, or another. */
  LossyServerProcess withdraw(boolean singletonNode) throws Exception {
    LossyServerProcess chosen =
        BoundedWait.until(
            "one node to run the singleton jobs",
            () -> {
              List<LossyServerProcess> runners = new ArrayList<>();
              for (LossyServerProcess node : healthy) {
                if (runsSingletonJobs(node)) {
                  runners.add(node);
                }
              }
              return healthy.stream()
                  .filter(node -> runners.size() == 1 && runners.contains(node) == singletonNode)
                  .findFirst();
            });
    healthy.remove(chosen);
    return chosen;
  }

  /** Only the copier, which is a singleton job, measures the lookup index. */
  private boolean runsSingletonJobs(LossyServerProcess node) throws Exception {
    return new RetryingClient(
            () -> URI.create("http://127.0.0.1:" + node.port()), "Bearer " + adminToken)
        .succeed("GET", "/metrics", "", Map.of())
        .body()
        .contains("stackroll_lookup_documents");
  }

  void restore(LossyServerProcess node) {
    healthy.add(node);
  }

  /** Waits until so many nodes have seats, whether or not they have taken their shares. */
  void awaitSeats(long nodes) throws Exception {
    await("%d seats".formatted(nodes), "SELECT count(*) FROM nodes", nodes);
  }

  /** Waits until so many nodes own all lanes and partitions between them. */
  void awaitOwners(long nodes) throws Exception {
    await("%d nodes to own everything".formatted(nodes), SETTLED_NODES, nodes);
  }

  private void await(String awaited, String sql, long count) throws Exception {
    BoundedWait.until(
        awaited,
        () ->
            database.query(sql, Tuple.tuple(), row -> row.getLong(0)).await().stream()
                .filter(found -> found == count)
                .findFirst());
  }

  /** Each attempt goes to the next healthy node. */
  RetryingClient api() {
    return new RetryingClient(
        () -> {
          List<LossyServerProcess> nodes = List.copyOf(healthy);
          return URI.create(
              "http://127.0.0.1:%d/api/v2"
                  .formatted(nodes.get(requests.getAndIncrement() % nodes.size()).port()));
        },
        "Bearer " + adminToken);
  }

  RetryingClient elasticsearch() {
    return stores
        .elasticsearchApiKey()
        .map(key -> new RetryingClient(stores::elasticsearchUrl, "ApiKey " + key))
        .orElseGet(() -> RetryingClient.at(stores.elasticsearchUrl()));
  }

  String indexPrefix() {
    return name;
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(shutdownHook);
    killAll();
    vertx.close().await();
    stores.drop(name);
  }

  private void killAll() {
    started.forEach(LossyServerProcess::kill);
  }
}
