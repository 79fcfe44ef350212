package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.secrets.UrlSecrets;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The parts of a URL that analytics reads. {@code java.net.URI} refuses much that browsers send, so
 * this takes any text.
 *
 * @param host as {@link #hostName} spells it; empty if there is none
 * @param path decoded, and starting with a slash
 * @param query as sent
 */
record Url(String host, String path, String query) {
  /** RFC 3986's, but the scheme is optional, so that {@code example.com/pricing} has a host. */
  private static final Pattern PARTS =
      Pattern.compile(
          "(?:(?:[A-Za-z][A-Za-z0-9+.-]*+:)?//|(?=[^/?#.]++\\.|localhost\\b))([^/?#]*+)|",
          Pattern.DOTALL);

  private static final Pattern PORT = Pattern.compile(":\\d*+$");
  private static final Splitter PARAMETERS = Splitter.on('&').omitEmptyStrings();

  static Url parse(String text) {
    return parse(text, false);
  }

  /** With hash routing, what follows {@code #} is a path and a query of its own. */
  static Url parse(String text, boolean hashRouting) {
    Matcher start = PARTS.matcher(text);
    String authority = start.lookingAt() ? Strings.nullToEmpty(start.group(1)) : "";
    String host = withoutPort(authority.substring(authority.lastIndexOf('@') + 1));
    String rest = text.substring(start.end());
    String target = before('#', rest);
    String route = hashRouting ? CharMatcher.is('!').trimLeadingFrom(after('#', rest)) : "";
    if (route.isEmpty()) {
      return new Url(hostName(host), path(target), after('?', target));
    }
    return new Url(hostName(host), path(route), after('?', target) + "&" + after('?', route));
  }

  /** In lower case, without {@code www.} or a final dot. */
  static String hostName(String host) {
    String name = CharMatcher.is('.').trimTrailingFrom(Text.lower(host.strip()));
    return name.startsWith("www.") ? name.substring("www.".length()) : name;
  }

  /** The host, then each domain that it lies under. */
  static List<String> domainsOf(String host) {
    List<String> domains = new ArrayList<>();
    for (String domain = host; !domain.isEmpty(); domain = after('.', domain)) {
      domains.add(domain);
    }
    return domains;
  }

  /**
   * By lower-case name, the first value that is not blank. {@code ref} and {@code source} are one
   * name.
   */
  Map<String, String> parameters() {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : PARAMETERS.split(query)) {
      String value = decode(after('=', pair)).strip();
      if (!value.isEmpty()) {
        parameters.putIfAbsent(nameOf(pair), value);
      }
    }
    return parameters;
  }

  /** The query as sent, less the parameters that have these names. */
  String queryWithout(Set<String> names) {
    return PARAMETERS
        .splitToStream(query)
        .filter(pair -> !names.contains(nameOf(pair)))
        .collect(Collectors.joining("&"));
  }

  private static String withoutPort(String host) {
    return host.indexOf(':') < 0 ? host : PORT.matcher(host).replaceFirst("");
  }

  private static String nameOf(String pair) {
    String name = Text.lower(before('=', pair));
    return name.equals("source") ? Traffic.REF : name;
  }

  private static String path(String target) {
    String path = decodePercents(UrlSecrets.withoutSessionId(before('?', target), id -> {}));
    return path.startsWith("/") ? path : "/" + path;
  }

  /** As {@link #decode}, but a plus is itself. */
  static String decodePercents(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    String escaped = text.replace("+", "%2B");
    String decoded = decode(escaped);
    return decoded.equals(escaped) ? text : decoded;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException strayPercentSign) {
      return text;
    }
  }

  private static String before(char mark, String text) {
    int at = text.indexOf(mark);
    return at < 0 ? text : text.substring(0, at);
  }

  private static String after(char mark, String text) {
    int at = text.indexOf(mark);
    return at < 0 ? "" : text.substring(at + 1);
  }
}
