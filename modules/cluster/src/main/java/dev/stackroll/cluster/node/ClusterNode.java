package dev.stackroll.cluster.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.cluster.CacheInvalidation;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.cluster.ClusterStartup;
import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.spi.cluster.NodeInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process as one node of a cluster. Methods that give no future block. */
public final class ClusterNode {
  /** The jobs that only one node of the cluster runs at a time. */
  public interface SingletonJobs {
    /** Gives the action that stops them. If it throws, none is left running. */
    Runnable start(long seat);
  }

  /** The heartbeat needs one connection, and everything else shares the other. */
  private static final int CONNECTIONS = 2;

  private final Vertx vertx;
  private final PostgresSettings postgres;
  private final Database database;
  private final NodeLeases leases;
  private final HeartbeatVerticle heartbeat;
  private @Nullable LayoutFollower layoutFollower;

  /** Other nodes can reach this one from here on, but they ask nothing of it until it joins. */
  public ClusterNode(
      Vertx vertx, PostgresSettings shared, Set<NodeRole> roles, int workers, int writers) {
    LeaseAwareClusterManager manager = LeaseAwareClusterManager.of(vertx);

    NodeInfo bus = manager.getNodeInfo();
    var self =
        new NodeLeases.Node(
            manager.getNodeId(),
            bus.host(),
            bus.port(),
            roles.contains(NodeRole.QUERY),
            roles.contains(NodeRole.WORKER) ? workers : 0,
            roles.contains(NodeRole.WRITER) ? writers : 0);
    this.vertx = vertx;
    postgres = shared.ofNode(self.id());
    database = new Database(vertx, postgres, "lease", CONNECTIONS);
    leases = new NodeLeases(database);
    heartbeat = new HeartbeatVerticle(leases, self);
    manager.findNodesIn(leases);
    new ClusterRouter(vertx, heartbeat).install(vertx);
    vertx.deployVerticle(new NodeInboxVerticle(self.id())).await();
    vertx.deployVerticle(heartbeat).await();
  }

  /** All of this node's connections must use these settings, so that an eviction can end them. */
  public PostgresSettings postgres() {
    return postgres;
  }

  public ClusterMembership membership() {
    return heartbeat;
  }

  public CacheInvalidation caches() {
    return heartbeat.caches();
  }

  /** Throws a storage failure unless this node still holds the seat, by its own clock too. */
  public void requireSeat(long seat) {
    heartbeat.requireLease();
    ClusterLayout layout = heartbeat.layout();
    if (!Objects.equals(layout.seats().get(layout.self()), seat)) {
      throw Database.seatLost();
    }
  }

  /** Gives the readiness checks that concern the cluster, by the name of what each needs. */
  public Map<String, Supplier<Future<Void>>> readinessChecks() {
    Map<String, Supplier<Future<Void>>> checks = new HashMap<>();
    checks.put("The table of this node's lease", () -> passes(heartbeat::requireLease));
    for (NodeRole role : List.of(NodeRole.QUERY, NodeRole.WORKER, NodeRole.WRITER)) {
      checks.put(
          "A node with the %s role".formatted(role.key()),
          () -> passes(() -> heartbeat.layout().requireRole(role)));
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
      String version,
      String indices,
      String adminToken,
      Function<ClusterLayout, Future<?>> assignWritePath,
      SingletonJobs singletonJobs) {
    String salted = ClusterStartup.clusterId(postgres) + adminToken;
    var setup =
        new NodeLeases.Setup(
            version, indices, Hashing.sha256().hashString(salted, UTF_8).toString());
    var follower = new LayoutFollower(heartbeat, assignWritePath, singletonJobs);
    layoutFollower = follower;
    heartbeat
        .onEventLoop(
            () -> heartbeat.join(setup, follower::follow).compose(joined -> follower.follow()))
        .await();
  }

  /** Call this before stopping the write path, which would otherwise be given new work. */
  public Future<Void> stopFollowing() {
    return layoutFollower == null
        ? Future.succeededFuture()
        : heartbeat.onEventLoop(layoutFollower::stop);
  }

  /** Call this once the node does none of the shared work any more. */
  public Future<?> leave() {
    return heartbeat
        .onEventLoop(heartbeat::leave)
        .eventually(() -> vertx.undeploy(heartbeat.deploymentID()))
        .eventually(database::close);
  }
}
