package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.PercentEncoding;
import dev.stackroll.protocol.secrets.UrlSecrets;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The parts of a URL that analytics reads. It is parsed from any text, because {@code java.net.URI}
 * refuses much that browsers send.
 *
 * @param host the normalised host, which is empty if there is none
 * @param path the decoded path, which starts with a slash
 * @param route with hash routing, the decoded place within the path; otherwise empty
 * @param query the query as it was sent
 */
public record TrackedUrl(String host, String path, String route, String query) {
  /** Unlike in RFC 3986 the scheme is optional, so {@code example.com/pricing} has a host. */
  private static final Pattern SCHEME_AND_AUTHORITY =
      Pattern.compile(
          "(?:(?:[A-Za-z][A-Za-z0-9+.-]*+:)?//|(?=[^/?#.]++\\.|localhost\\b))([^/?#]*+)|",
          Pattern.DOTALL);

  private static final Pattern PORT = Pattern.compile(":\\d*+$");
  private static final Pattern ENCODED_LETTERS =
      Pattern.compile("(?i)(?:(?<!%.)[a-z])?(?:%[89a-f][0-9a-f]){2,512}+");
  private static final Set<String> FRONT_PAGES = Set.of("/", "/index.html");
  private static final Splitter PARAMETER_SPLITTER = Splitter.on('&').omitEmptyStrings();

  static TrackedUrl parse(String text) {
    return parse(text, false);
  }

  /**
   * With hash routing, what follows {@code #} is a route with a query of its own. On the site's
   * front page, a route such as {@code #/cart} or {@code #!cart} is the whole path, while the
   * anchor {@code #cart} is not the page {@code /cart}.
   */
  static TrackedUrl parse(String text, boolean hashRouting) {
    Matcher start = SCHEME_AND_AUTHORITY.matcher(text);
    String authority = start.lookingAt() ? Strings.nullToEmpty(start.group(1)) : "";
    String host = withoutPort(authority.substring(authority.lastIndexOf('@') + 1));
    String rest = text.substring(start.end());
    String target = before('#', rest);
    String fragment = hashRouting ? after('#', rest) : "";
    String route = CharMatcher.is('!').trimLeadingFrom(fragment);
    String path = path(target);
    if (route.isEmpty()) {
      return new TrackedUrl(normalizeHost(host), path, "", after('?', target));
    }
    String query = after('?', target) + "&" + after('?', route);
    return FRONT_PAGES.contains(path) && (fragment.startsWith("/") || fragment.startsWith("!"))
        ? new TrackedUrl(normalizeHost(host), path(route), "", query)
        : new TrackedUrl(normalizeHost(host), path, beforeQuery(route), query);
  }

  public static String normalizeHost(String host) {
    String name = CharMatcher.is('.').trimTrailingFrom(Text.lower(host.strip()));
    return name.startsWith("www.") ? name.substring("www.".length()) : name;
  }

  /** Returns the host, and then each domain that it lies under. */
  static List<String> domainsOf(String host) {
    List<String> domains = new ArrayList<>();
    for (String domain = host; !domain.isEmpty(); domain = after('.', domain)) {
      domains.add(domain);
    }
    return domains;
  }

  /**
   * Maps each lower-case name to its first value that is not blank. The parameter {@code source}
   * counts as {@code ref}.
   */
  Map<String, String> parameters() {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : PARAMETER_SPLITTER.split(query)) {
      String value = PercentEncoding.decodeIfWellFormed(after('=', pair)).strip();
      if (!value.isEmpty()) {
        parameters.putIfAbsent(nameOf(pair), value);
      }
    }
    return parameters;
  }

  String queryWithout(Set<String> names) {
    return PARAMETER_SPLITTER
        .splitToStream(query)
        .filter(pair -> !names.contains(nameOf(pair)))
        .map(TrackedUrl::composeEncodedAccents)
        .collect(Collectors.joining("&"));
  }

  private static String withoutPort(String host) {
    return host.indexOf(':') < 0 ? host : PORT.matcher(host).replaceFirst("");
  }

  private static String nameOf(String pair) {
    String name = Text.lower(before('=', pair));
    return name.equals("source") ? TrafficAttribution.REF_PARAMETER : name;
  }

  private static String path(String target) {
    String path = beforeQuery(target);
    return path.startsWith("/") ? path : "/" + path;
  }

  private static String beforeQuery(String target) {
    return PercentEncoding.decodePath(UrlSecrets.withoutSessionId(before('?', target), id -> {}));
  }

  /** A query is kept in its encoded form, which hides its accents from later steps. */
  private static String composeEncodedAccents(String pair) {
    return ENCODED_LETTERS
        .matcher(pair)
        .replaceAll(
            letters -> {
              String decoded = PercentEncoding.decodePath(letters.group());
              String composed = Text.composed(decoded);
              return composed.equals(decoded)
                  ? letters.group()
                  : URLEncoder.encode(composed, UTF_8);
            });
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
