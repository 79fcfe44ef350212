package dev.stackroll.alerts;

import com.google.common.net.InetAddresses;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides which addresses a webhook may reach, with no I/O.
 *
 * @param allowed the networks that the operator has opened
 */
public record Guard(List<IpSubnetFilterRule> allowed) {
  private record Block(InetAddress first, int prefixBits) {
    static Block of(String cidr) {
      int slash = cidr.indexOf('/');
      return new Block(
          InetAddresses.forString(cidr.substring(0, slash)),
          Integer.parseInt(cidr.substring(slash + 1)));
    }

    boolean holds(InetAddress address) {
      int bits = first.getAddress().length * Byte.SIZE;
      BigInteger difference =
          InetAddresses.toBigInteger(first).xor(InetAddresses.toBigInteger(address));
      return first.getClass() == address.getClass() && difference.bitLength() <= bits - prefixBits;
    }
  }

  private record Kind(String name, List<Block> blocks) {
    Kind(String name, String... blocks) {
      this(name, Stream.of(blocks).map(Block::of).toList());
    }
  }

  /** The first that holds an address names it. */
  private static final List<Kind> REFUSED =
      List.of(
          new Kind("unspecified", "0.0.0.0/8", "::/128"),
          new Kind("loopback", "127.0.0.0/8", "::1/128"),
          new Kind(
              "private", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fec0::/10"),
          new Kind("link-local", "169.254.0.0/16", "fe80::/10"),
          new Kind("carrier-grade NAT", "100.64.0.0/10"),
          new Kind("multicast", "224.0.0.0/4", "ff00::/8"),
          new Kind(
              "reserved",
              "168.63.129.16/32", // Azure's host services
              "192.0.0.0/24",
              "192.0.2.0/24",
              "192.88.99.0/24",
              "198.18.0.0/15",
              "198.51.100.0/24",
              "203.0.113.0/24",
              "240.0.0.0/4",
              "2001::/23", // with Teredo
              "2001:db8::/32",
              "3fff::/20",
              // All that is outside global unicast, 2000::/3.
              "::/3",
              "4000::/2",
              "8000::/1"));

  private static final Block NAT64 = Block.of("64:ff9b::/96");
  private static final BigInteger MAPPED_PREFIX = BigInteger.valueOf(0xffff);

  /** What kind of address it is, such as "loopback", if it is refused. */
  Optional<String> refusal(InetAddress address) {
    if (isAllowed(address)) {
      return Optional.empty();
    }
    if (address instanceof Inet6Address six) {
      BigInteger number = InetAddresses.toBigInteger(six);
      InetAddress lastBytes = InetAddresses.fromInteger(number.intValue());
      if (NAT64.holds(six) || number.shiftRight(Integer.SIZE).equals(MAPPED_PREFIX)) {
        return refusal(lastBytes);
      }
      if (InetAddresses.is6to4Address(six)) {
        return refusal(InetAddresses.get6to4IPv4Address(six));
      }
      if (InetAddresses.isIsatapAddress(six)) {
        return kindOf(six).or(() -> refusal(lastBytes));
      }
    }
    return kindOf(address);
  }

  /** Says why, for a user, if any of the addresses is refused. It does not give them away. */
  Optional<String> objection(String subject, List<InetAddress> addresses) {
    return addresses.stream()
        .flatMap(address -> refusal(address).stream())
        .findFirst()
        .map(
            kind ->
                "%s leads to an address that is %s. Use a public one, or have the operator add it to alerts.allowed-networks."
                    .formatted(subject, kind));
  }

  private static Optional<String> kindOf(InetAddress address) {
    return REFUSED.stream()
        .filter(kind -> kind.blocks().stream().anyMatch(block -> block.holds(address)))
        .map(Kind::name)
        .findFirst();
  }

  private boolean isAllowed(InetAddress address) {
    return allowed.stream().anyMatch(rule -> rule.matches(new InetSocketAddress(address, 0)));
  }
}
