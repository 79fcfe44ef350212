package dev.stackroll.server.settings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import dev.stackroll.cluster.ClusterSettings;
import dev.stackroll.cluster.NodeRole;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and checks the {@code cluster.*} settings. */
final class ClusterSettingsReader {
  private ClusterSettingsReader() {}

  /** Gives null for a server that runs on its own. */
  static @Nullable ClusterSettings read(SettingValues values) {
    Set<NodeRole> roles = roles(values);
    if (!values.isSet(Setting.CLUSTER_MEMBERS)) {
      if (roles.size() < NodeRole.values().length) {
        throw Setting.CLUSTER_MEMBERS.mustBe("set when a node leaves roles to others");
      }
      return null;
    }
    for (Setting store : List.of(Setting.POSTGRES_URL, Setting.ELASTICSEARCH_URL)) {
      if (!values.isSet(store)) {
        throw store.mustBe("set in a cluster, since nodes cannot share a private store");
      }
    }
    if (!values.isSet(Setting.ADMIN_TOKEN)) {
      throw Setting.ADMIN_TOKEN.mustBe("set in a cluster, and the same on every node");
    }
    return new ClusterSettings(
        members(values),
        values.text(Setting.CLUSTER_HOST),
        publicHost(values),
        values.integer(Setting.CLUSTER_PORT, 1, 65_535),
        values.integer(Setting.CLUSTER_BUS_PORT, 0, 65_535),
        roles);
  }

  private static Set<NodeRole> roles(SettingValues values) {
    List<Optional<NodeRole>> named =
        values.list(Setting.CLUSTER_ROLES).stream().map(NodeRole::parse).toList();
    if (named.isEmpty() || named.contains(Optional.<NodeRole>empty())) {
      throw Setting.CLUSTER_ROLES.mustBe(
          "some of http, query, worker and writer, with commas between them");
    }
    return named.stream().map(Optional::orElseThrow).collect(Sets.toImmutableEnumSet());
  }

  /** A member needs its port and must not be a range, or Hazelcast would try several addresses. */
  private static List<HostAndPort> members(SettingValues values) {
    List<String> members = values.list(Setting.CLUSTER_MEMBERS);
    if (members.isEmpty() || !members.stream().allMatch(ClusterSettingsReader::isOneHostAndPort)) {
      throw Setting.CLUSTER_MEMBERS.mustBe("HOST:PORT of some nodes, with commas between them");
    }
    return members.stream().map(HostAndPort::fromString).toList();
  }

  private static boolean isOneHostAndPort(String text) {
    try {
      HostAndPort member = HostAndPort.fromString(text);
      String host = member.getHost();
      return member.hasPort()
          && (InetAddresses.isInetAddress(host) || InternetDomainName.isValid(host));
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  private static String publicHost(SettingValues values) {
    String host =
        requireNonNullElse(
            values.optionalText(Setting.CLUSTER_PUBLIC_HOST), values.text(Setting.CLUSTER_HOST));
    if (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isAnyLocalAddress()) {
      throw Setting.CLUSTER_PUBLIC_HOST.mustBe(
          "the address at which other nodes reach this one, when cluster.host is every address");
    }
    return host;
  }
}
