package dev.stackroll.cluster.node;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.Config;
import dev.stackroll.cluster.ClusterSettings;
import dev.stackroll.cluster.ClusterStartup;
import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.PostgresSettings;
import io.vertx.core.Completable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.shareddata.LocalMap;
import io.vertx.core.shareddata.Shareable;
import io.vertx.core.spi.cluster.NodeInfo;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Clusters Vert.x with Hazelcast, but keeps the private addresses out of Hazelcast's maps. Those
 * maps hang while a member is frozen, so a node's inbox is found through its lease instead.
 */
public final class LeaseAwareClusterManager extends HazelcastClusterManager implements Shareable {
  private static final String KEY = "stackroll.internal.cluster";

  private volatile @Nullable NodeLeases leases;

  private LeaseAwareClusterManager(Config config) {
    super(config);
  }

  /** Blocks until Vert.x runs. Members form a cluster only if they share a schema and a version. */
  public static Vertx startVertx(
      VertxOptions options, ClusterSettings settings, PostgresSettings postgres, String version) {
    String name = "stackroll-%s-%s".formatted(version, ClusterStartup.clusterId(postgres));
    var manager = new LeaseAwareClusterManager(HazelcastConfig.of(settings, name));
    options
        .getEventBusOptions()
        .setHost(settings.host())
        .setPort(settings.busPort())
        .setClusterPublicHost(settings.publicHost());
    Vertx vertx =
        Vertx.builder()
            .with(options)
            .withClusterManager(manager)
            .buildClustered()
            .recover(failure -> Future.failedFuture(cannotJoin(settings, failure)))
            .await();
    managers(vertx).put(KEY, manager);
    return vertx;
  }

  static LeaseAwareClusterManager of(Vertx vertx) {
    return requireNonNull(managers(vertx).get(KEY));
  }

  private static LocalMap<String, LeaseAwareClusterManager> managers(Vertx vertx) {
    return vertx.sharedData().getLocalMap(KEY);
  }

  private static Problem cannotJoin(ClusterSettings settings, Throwable cause) {
    return Problem.misconfigured(
        "Cannot join the cluster from %s port %d: %s. Check cluster.host, cluster.port and cluster.bus-port."
            .formatted(settings.host(), settings.port(), cause.getMessage()),
        cause);
  }

  void findNodesIn(NodeLeases table) {
    leases = table;
  }

  @Override
  public void addRegistration(
      String address, RegistrationInfo registration, Completable<Void> done) {
    if (NodeInboxVerticle.isPrivate(address)) {
      done.succeed();
    } else {
      super.addRegistration(address, registration, done);
    }
  }

  @Override
  public void removeRegistration(
      String address, RegistrationInfo registration, Completable<Void> done) {
    if (NodeInboxVerticle.isPrivate(address)) {
      done.succeed();
    } else {
      super.removeRegistration(address, registration, done);
    }
  }

  @Override
  public void getRegistrations(String address, Completable<List<RegistrationInfo>> found) {
    NodeInboxVerticle.nodeAt(address)
        .ifPresentOrElse(
            node -> found.succeed(List.of(new RegistrationInfo(node, 0, false))),
            () -> super.getRegistrations(address, found));
  }

  /** Vert.x asks this once for each connection, so reading the leases here is cheap. */
  @Override
  public void getNodeInfo(String node, Completable<NodeInfo> found) {
    NodeLeases table = leases;
    if (table == null) {
      super.getNodeInfo(node, found);
      return;
    }
    table
        .roster()
        .map(roster -> roster.seatOf(node).map(NodeLeases.Seat::node))
        .onComplete(
            leased ->
                leased.ifPresentOrElse(
                    at -> found.succeed(new NodeInfo(at.busHost(), at.busPort(), null)),
                    () -> super.getNodeInfo(node, found)),
            found::fail);
  }
}
