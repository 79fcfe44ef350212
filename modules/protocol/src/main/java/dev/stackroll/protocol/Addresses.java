package dev.stackroll.protocol;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads IP addresses as proxies and SDKs spell them. It never asks a name server. */
public final class Addresses {
  /** What may surround one: brackets, a zone, a port, and the proxies that follow it in a list. */
  private static final Pattern DRESSED =
      Pattern.compile(
          "\\s*+(?:(\\d++\\.[\\d.]++)|\\[?([\\p{XDigit}:.]++)(?:%[^\\],]++)?]?)(?::\\d++)?\\s*+(?:,.*+)?");

  private static final CharMatcher DIGITS_AND_DOTS =
      CharMatcher.inRange('0', '9').or(CharMatcher.is('.'));

  /** A client writes this in place of an address to ask for that of its connection. */
  public static final String OF_SENDER = "{{auto}}";

  private Addresses() {}

  /** The client's own entry in a forwarded list. The others are those of proxies. */
  static String firstOf(String list) {
    int comma = list.indexOf(',');
    return comma < 0 ? list : list.substring(0, comma).strip();
  }

  public static @Nullable InetAddress parse(String text) {
    Matcher dressed = DRESSED.matcher(text);
    if (!dressed.matches()) {
      return null;
    }
    String bare = requireNonNullElse(dressed.group(1), dressed.group(2));
    return InetAddresses.isInetAddress(bare) ? InetAddresses.forString(bare) : null;
  }

  /** One spelling for each address. What is no address, such as a masked one, stays as it is. */
  public static String canonical(String text) {
    if (DIGITS_AND_DOTS.matchesAllOf(text)) {
      return text; // Either it is no address, or this is its only spelling.
    }
    InetAddress address = parse(text);
    return address == null ? text : InetAddresses.toAddrString(address);
  }
}
