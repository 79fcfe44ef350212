package dev.stackroll.alerts.outbound;

import com.google.common.net.InetAddresses;
import dev.stackroll.model.Problem;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides which addresses a webhook may reach, so that its owner cannot make the server call into a
 * private network. It does no I/O.
 *
 * @param allowed the networks that the operator has opened
 */
public record WebhookAddressPolicy(List<IpSubnetFilterRule> allowed) {
  private record CidrBlock(InetAddress first, int prefixBits) {
    static CidrBlock of(String cidr) {
      int slash = cidr.indexOf('/');
      return new CidrBlock(
          InetAddresses.forString(cidr.substring(0, slash)),
          Integer.parseInt(cidr.substring(slash + 1)));
    }

    boolean contains(InetAddress address) {
      int bits = first.getAddress().length * Byte.SIZE;
      BigInteger difference =
          InetAddresses.toBigInteger(first).xor(InetAddresses.toBigInteger(address));
      return first.getClass() == address.getClass() && difference.bitLength() <= bits - prefixBits;
    }
  }

  private record AddressKind(String name, List<CidrBlock> blocks) {
    AddressKind(String name, String... blocks) {
      this(name, Stream.of(blocks).map(CidrBlock::of).toList());
    }
  }

  /** An address that is in several of these is named by the first. */
  private static final List<AddressKind> REFUSED =
      List.of(
          new AddressKind("unspecified", "0.0.0.0/8", "::/128"),
          new AddressKind("loopback", "127.0.0.0/8", "::1/128"),
          new AddressKind(
              "private", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fec0::/10"),
          new AddressKind("link-local", "169.254.0.0/16", "fe80::/10"),
          new AddressKind("carrier-grade NAT", "100.64.0.0/10"),
          new AddressKind("multicast", "224.0.0.0/4", "ff00::/8"),
          new AddressKind(
              "reserved",
              "168.63.129.16/32", // Azure's host services
              "192.0.0.0/24",
              "192.0.2.0/24",
              "192.88.99.0/24",
              "198.18.0.0/15",
              "198.51.100.0/24",
              "203.0.113.0/24",
              "240.0.0.0/4",
              "2001::/23", // This block includes Teredo.
              "2001:db8::/32",
              "3fff::/20",
              // These are all that is outside global unicast, 2000::/3.
              "::/3",
              "4000::/2",
              "8000::/1"));

  private static final CidrBlock NAT64 = CidrBlock.of("64:ff9b::/96");
  private static final BigInteger IPV4_MAPPED_PREFIX = BigInteger.valueOf(0xffff);

  /** Gives a word such as "loopback". An IPv4 address inside an IPv6 one is judged too. */
  Optional<String> refusedKindOf(InetAddress address) {
    if (isOpenedByOperator(address)) {
      return Optional.empty();
    }
    if (address instanceof Inet6Address ipv6) {
      BigInteger number = InetAddresses.toBigInteger(ipv6);
      InetAddress embeddedIpv4 = InetAddresses.fromInteger(number.intValue());
      if (NAT64.contains(ipv6) || number.shiftRight(Integer.SIZE).equals(IPV4_MAPPED_PREFIX)) {
        return refusedKindOf(embeddedIpv4);
      }
      if (InetAddresses.is6to4Address(ipv6)) {
        return refusedKindOf(InetAddresses.get6to4IPv4Address(ipv6));
      }
      if (InetAddresses.isIsatapAddress(ipv6)) {
        return listedKindOf(ipv6).or(() -> refusedKindOf(embeddedIpv4));
      }
    }
    return listedKindOf(address);
  }

  /** The message is shown to a user, so it names the kind of address and never the address. */
  public void requireAllowed(String subject, List<InetAddress> addresses) {
    Optional<String> kind =
        addresses.stream().flatMap(each -> refusedKindOf(each).stream()).findFirst();
    if (kind.isPresent()) {
      throw new Problem(
          Problem.Code.UNPROCESSABLE,
          "%s leads to an address that is %s. Use a public one, or have the operator add it to alerts.allowed-networks."
              .formatted(subject, kind.get()));
    }
  }

  private static Optional<String> listedKindOf(InetAddress address) {
    return REFUSED.stream()
        .filter(kind -> kind.blocks().stream().anyMatch(block -> block.contains(address)))
        .map(AddressKind::name)
        .findFirst();
  }

  private boolean isOpenedByOperator(InetAddress address) {
    return allowed.stream().anyMatch(rule -> rule.matches(new InetSocketAddress(address, 0)));
  }
}
