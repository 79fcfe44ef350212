package dev.stackroll.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.stackroll.catalog.Caches;
import dev.stackroll.catalog.ClusterStart;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Nodes;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Role;
import dev.stackroll.model.bus.Courier;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Mailbox;
import dev.stackroll.model.bus.Membership;
import dev.stackroll.server.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.spi.cluster.NodeInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process as one node of a cluster. Its methods block, unless they give a future. */
public final class ClusterNode {
  /** The work that runs on one node at a time. */
  public interface Duties {
    /** Gives what stops them. If it throws, none is left running. */
    Runnable start(long seat);
  }

  /** One for the heartbeat, and one for the rest. */
  private static final int CONNECTIONS = 2;

  private final Vertx vertx;
  private final PostgresSettings postgres;
  private final Database database;
  private final Nodes nodes;
  private final Heartbeat heartbeat;
  private @Nullable Assignment assignment;

  /** Others can reach it from here on, but ask nothing of it until it joins. */
  public ClusterNode(Vertx vertx, Settings settings, PostgresSettings shared) {
    ClusteredVertx manager = ClusteredVertx.of(vertx);
    Set<Role> roles = requireNonNull(settings.cluster()).roles();
    NodeInfo bus = manager.getNodeInfo();
    var self =
        new Nodes.Node(
            manager.getNodeId(),
            bus.host(),
            bus.port(),
            roles.contains(Role.QUERY),
            roles.contains(Role.WORKER) ? settings.ingestion().workers() : 0,
            roles.contains(Role.WRITER) ? settings.ingestion().rollupWriters() : 0);
    this.vertx = vertx;
    postgres = shared.ofNode(self.id());
    database = new Database(vertx, postgres, "lease", CONNECTIONS);
    nodes = new Nodes(database);
    heartbeat = new Heartbeat(nodes, self);
    manager.findNodesIn(nodes);
    Courier.install(vertx, heartbeat);
    vertx.deployVerticle(new Mailbox(self.id())).await();
    vertx.deployVerticle(heartbeat).await();
  }

  /** For all of this node's connections. */
  public PostgresSettings postgres() {
    return postgres;
  }

  public Membership membership() {
    return heartbeat;
  }

  public Caches caches() {
    return heartbeat.caches();
  }

  /** Throws a storage failure unless this node still holds the seat, by its own clock too. */
  public void requireSeat(long seat) {
    heartbeat.requireLease();
    Layout layout = heartbeat.layout();
    if (!Objects.equals(layout.seats().get(layout.self()), seat)) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "This node has lost its duties to another. Try again shortly.");
    }
  }

  /** What this node needs of the cluster to be ready, by name. */
  public Map<String, Supplier<Future<Void>>> checks() {
    Map<String, Supplier<Future<Void>>> checks = new HashMap<>();
    checks.put("The table of this node's lease", () -> passes(heartbeat::requireLease));
    for (Role role : List.of(Role.QUERY, Role.WORKER, Role.WRITER)) {
      checks.put(
          "A node with the %s role".formatted(role.key()),
          () -> passes(() -> heartbeat.layout().require(role)));
    }
    return checks;
  }

  private static Future<Void> passes(Runnable check) {
    return Future.future(
        passed -> {
          check.run();
          passed.complete();
        });
  }

  /** Takes a seat, and from then on whatever share of the work comes with it. */
  public void join(
      String version, String indices, String adminToken, WritePath writePath, Duties duties) {
    String salted = ClusterStart.clusterId(postgres) + adminToken;
    var following = new Assignment(heartbeat, writePath, duties);
    assignment = following;
    heartbeat.join(
        new Nodes.Setup(version, indices, Hashing.sha256().hashString(salted, UTF_8).toString()),
        following::follow);
    following.settled().await();
  }

  /** Call before stopping the write path, which would otherwise be given new work. */
  public Future<Void> stopFollowing() {
    return assignment == null ? Future.succeededFuture() : assignment.end();
  }

  /** Call once this node does none of the shared work any more. */
  public Future<?> leave() {
    return heartbeat
        .leave()
        .eventually(() -> vertx.undeploy(heartbeat.deploymentID()))
        .eventually(database::close);
  }
}
