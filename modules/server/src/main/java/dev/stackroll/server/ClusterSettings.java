package dev.stackroll.server;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Role;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * This node's place in a cluster.
 *
 * @param members some of the nodes, by which it finds the rest
 * @param publicHost how the others reach it
 * @param busPort 0 takes any free one
 */
public record ClusterSettings(
    List<HostAndPort> members,
    String host,
    String publicHost,
    int port,
    int busPort,
    Set<Role> roles) {
  private static final Splitter LIST = Splitter.on(',').trimResults().omitEmptyStrings();

  /** Null for a server on its own. */
  static @Nullable ClusterSettings read(SettingValues values) {
    Set<Role> roles = roles(values);
    String members = values.optionalText(Setting.CLUSTER_MEMBERS);
    if (members == null) {
      if (roles.size() < Role.values().length) {
        throw SettingValues.wrong(
            Setting.CLUSTER_MEMBERS, "set when a node leaves roles to others");
      }
      return null;
    }
    for (Setting store : List.of(Setting.POSTGRES_URL, Setting.ELASTICSEARCH_URL)) {
      if (values.optionalText(store) == null) {
        throw SettingValues.wrong(
            store, "set in a cluster, since nodes cannot share a private store");
      }
    }
    if (values.optionalText(Setting.ADMIN_TOKEN) == null) {
      throw SettingValues.wrong(
          Setting.ADMIN_TOKEN, "set in a cluster, and the same on every node");
    }
    return new ClusterSettings(
        members(members),
        values.text(Setting.CLUSTER_HOST),
        publicHost(values),
        values.integer(Setting.CLUSTER_PORT, 1, 65_535),
        values.integer(Setting.CLUSTER_BUS_PORT, 0, 65_535),
        roles);
  }

  private static Set<Role> roles(SettingValues values) {
    List<Optional<Role>> named =
        LIST.splitToStream(values.text(Setting.CLUSTER_ROLES)).map(Role::parse).toList();
    if (named.isEmpty() || named.contains(Optional.<Role>empty())) {
      throw SettingValues.wrong(
          Setting.CLUSTER_ROLES,
          "some of http, query, worker and writer, with commas between them");
    }
    return named.stream().map(Optional::orElseThrow).collect(Sets.toImmutableEnumSet());
  }

  /** Each needs its port, and may be no range: the cluster's library would try several. */
  private static List<HostAndPort> members(String text) {
    List<String> members = LIST.splitToList(text);
    try {
      List<HostAndPort> parsed = members.stream().map(HostAndPort::fromString).toList();
      if (!parsed.isEmpty()
          && parsed.stream().allMatch(member -> member.hasPort() && isOneHost(member.getHost()))) {
        return parsed;
      }
    } catch (IllegalArgumentException malformed) {
      throw wrongMembers();
    }
    throw wrongMembers();
  }

  private static boolean isOneHost(String host) {
    return InetAddresses.isInetAddress(host) || InternetDomainName.isValid(host);
  }

  private static Problem wrongMembers() {
    return SettingValues.wrong(
        Setting.CLUSTER_MEMBERS, "HOST:PORT of some nodes, with commas between them");
  }

  private static String publicHost(SettingValues values) {
    String host =
        requireNonNullElse(
            values.optionalText(Setting.CLUSTER_PUBLIC_HOST), values.text(Setting.CLUSTER_HOST));
    if (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isAnyLocalAddress()) {
      throw SettingValues.wrong(
          Setting.CLUSTER_PUBLIC_HOST,
          "the address at which other nodes reach this one, when cluster.host is every address");
    }
    return host;
  }
}
