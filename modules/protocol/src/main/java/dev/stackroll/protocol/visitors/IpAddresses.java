package dev.stackroll.protocol.visitors;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads IP addresses as proxies and SDKs spell them. It never asks a name server. */
public final class IpAddresses {
  /** An address may come with brackets, a zone, a port, or a list of proxies after it. */
  private static final Pattern WITH_SURROUNDINGS =
      Pattern.compile(
          "\\s*+(?:(\\d++\\.[\\d.]++)|\\[?([\\p{XDigit}:.]++)(?:%[^\\],]++)?]?)(?::\\d++)?\\s*+(?:,.*+)?");

  private static final CharMatcher DIGITS_AND_DOTS =
      CharMatcher.inRange('0', '9').or(CharMatcher.is('.'));

  /** A client writes this in place of an address to ask for that of its connection. */
  public static final String SENDER_PLACEHOLDER = "{{auto}}";

  private IpAddresses() {}

  /** The first entry is the client's own, and the others are those of proxies. */
  public static String firstInList(String list) {
    int comma = list.indexOf(',');
    return comma < 0 ? list : list.substring(0, comma).strip();
  }

  public static @Nullable InetAddress parse(String text) {
    Matcher match = WITH_SURROUNDINGS.matcher(text);
    if (!match.matches()) {
      return null;
    }
    String bare = requireNonNullElse(match.group(1), match.group(2));
    return InetAddresses.isInetAddress(bare) ? InetAddresses.forString(bare) : null;
  }

  /** Returns an address in its one standard spelling, and any other text as it is. */
  public static String canonical(String text) {
    if (DIGITS_AND_DOTS.matchesAllOf(text)) {
      return text; // Either it is no address, or this is its only spelling.
    }
    InetAddress address = parse(text);
    return address == null ? text : InetAddresses.toAddrString(address);
  }
}
