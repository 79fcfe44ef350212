package dev.stackroll.cluster.node;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.hazelcast.config.ClassFilter;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.spi.properties.ClusterProperty;
import dev.stackroll.cluster.ClusterSettings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Configures a member that speaks only to the listed members and those that they name. */
final class HazelcastConfig {
  static {
    // What it logs before a member exists follows only the system property.
    System.getProperties().putIfAbsent("hazelcast.logging.type", "slf4j");
  }

  private HazelcastConfig() {}

  static Config of(ClusterSettings settings, String clusterName) {
    Config config = new Config().setClusterName(clusterName);
    setProperties(config);
    config.getMetricsConfig().setEnabled(false);
    config
        .getSerializationConfig()
        .setJavaSerializationFilterConfig(
            new JavaSerializationFilterConfig()
                .setWhitelist(new ClassFilter().addPrefixes("io.vertx.spi.cluster.hazelcast.")));
    bind(config, settings);
    joinOnlyMembers(config.getNetworkConfig().getJoin(), settings.members());
    return config;
  }

  private static void setProperties(Config config) {
    config.setProperty(ClusterProperty.PHONE_HOME_ENABLED.getName(), "false");
    config.setProperty(ClusterProperty.LOGGING_TYPE.getName(), "slf4j");
    // The server leaves by itself, after it has handed its work over.
    config.setProperty(ClusterProperty.SHUTDOWNHOOK_ENABLED.getName(), "false");
    config.setProperty(ClusterProperty.GRACEFUL_SHUTDOWN_MAX_WAIT.getName(), "5");
    config.setProperty(ClusterProperty.WAIT_SECONDS_BEFORE_JOIN.getName(), "0");
    // By default a frozen member stays for a minute, and then stays apart for up to five.
    config.setProperty(ClusterProperty.HEARTBEAT_INTERVAL_SECONDS.getName(), "2");
    config.setProperty(ClusterProperty.MAX_NO_HEARTBEAT_SECONDS.getName(), "15");
    config.setProperty(ClusterProperty.MERGE_FIRST_RUN_DELAY_SECONDS.getName(), "10");
    config.setProperty(ClusterProperty.MERGE_NEXT_RUN_DELAY_SECONDS.getName(), "10");
    // Few partitions are enough, since Hazelcast holds only the addresses of the event bus.
    config.setProperty(ClusterProperty.PARTITION_COUNT.getName(), "31");
  }

  private static void bind(Config config, ClusterSettings settings) {
    InetAddress address = resolve(settings.host());
    NetworkConfig network = config.getNetworkConfig();
    network.setPort(settings.port()).setPortAutoIncrement(false);
    network.setPublicAddress(
        HostAndPort.fromParts(settings.publicHost(), settings.port()).toString());
    config.setProperty(
        ClusterProperty.SOCKET_BIND_ANY.getName(), Boolean.toString(address.isAnyLocalAddress()));
    if (!address.isAnyLocalAddress()) {
      config.setProperty("hazelcast.local.localAddress", InetAddresses.toAddrString(address));
    }
  }

  /** Auto-detection would ask the metadata addresses of several clouds. */
  private static void joinOnlyMembers(JoinConfig join, List<HostAndPort> members) {
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig()
        .setEnabled(true)
        .setMembers(members.stream().map(HostAndPort::toString).toList());
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw Problem.misconfigured(
          "The setting cluster.host names %s, which is no known host.".formatted(Text.quoted(host)),
          e);
    }
  }
}
