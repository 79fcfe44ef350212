package dev.stackroll.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.catalog.Caches;
import dev.stackroll.catalog.ClusterStart;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Nodes;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.model.Role;
import dev.stackroll.model.bus.Courier;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Mailbox;
import dev.stackroll.model.bus.Membership;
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
  public interface Duties {
    /** Gives the action that stops them. If it throws, none is left running. */
    Runnable start(long seat);
  }

  /** The heartbeat needs one connection, and everything else shares the other. */
  private static final int CONNECTIONS = 2;

  private final Vertx vertx;
  private final PostgresSettings postgres;
  private final Database database;
  private final Nodes nodes;
  private final Heartbeat heartbeat;
  private @Nullable Assignment layoutFollower;

  /** Other nodes can reach this one from here on, but they ask nothing of it until it joins. */
  public ClusterNode(
      Vertx vertx, PostgresSettings shared, Set<Role> roles, int workers, int writers) {
    ClusteredVertx manager = ClusteredVertx.of(vertx);

    NodeInfo bus = manager.getNodeInfo();
    var self =
        new Nodes.Node(
            manager.getNodeId(),
            bus.host(),
            bus.port(),
            roles.contains(Role.QUERY),
            roles.contains(Role.WORKER) ? workers : 0,
            roles.contains(Role.WRITER) ? writers : 0);
    this.vertx = vertx;
    postgres = shared.ofNode(self.id());
    database = new Database(vertx, postgres, "lease", CONNECTIONS);
    nodes = new Nodes(database);
    heartbeat = new Heartbeat(nodes, self);
    manager.findNodesIn(nodes);
    new Courier(vertx, heartbeat).install(vertx);
    vertx.deployVerticle(new Mailbox(self.id())).await();
    vertx.deployVerticle(heartbeat).await();
  }

  /** All of this node's connections must use these settings, so that an eviction can end them. */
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
      throw Database.seatLost();
    }
  }

  /** Gives the readiness checks that concern the cluster, by the name of what each needs. */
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
      String version,
      String indices,
      String adminToken,
      Function<Layout, Future<?>> assignWritePath,
      Duties singletonJobs) {
    String salted = ClusterStart.clusterId(postgres) + adminToken;
    var setup =
        new Nodes.Setup(version, indices, Hashing.sha256().hashString(salted, UTF_8).toString());
    var follower = new Assignment(heartbeat, assignWritePath, singletonJobs);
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
