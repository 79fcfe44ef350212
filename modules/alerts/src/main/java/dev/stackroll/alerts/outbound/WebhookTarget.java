package dev.stackroll.alerts.outbound;

import com.google.common.net.InetAddresses;
import dev.stackroll.model.Text;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An http or https URL that can be posted to.
 *
 * @param host as the URL has it, so an IPv6 address is in brackets
 */
public record WebhookTarget(URI url, boolean secure, String host, int port) {
  public static final int MAX_LENGTH = 2_000;

  private static final int MAX_PORT = 65_535;

  /** This is stricter than {@link URI}, but allows the underscore of containers' names. */
  private static final Pattern AUTHORITY =
      Pattern.compile("([\\w.-]{1,253}|\\[[\\p{XDigit}:.]++])(?::(\\d{1,5}))?");

  /** Gives nothing for any other scheme, or for a URL with a user name. */
  public static Optional<WebhookTarget> parse(String text) {
    try {
      return text.length() > MAX_LENGTH ? Optional.empty() : of(new URI(text));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private static Optional<WebhookTarget> of(URI url) {
    String scheme = Text.lower(Objects.toString(url.getScheme(), ""));
    Matcher authority = AUTHORITY.matcher(Objects.toString(url.getRawAuthority(), ""));
    boolean secure = scheme.equals("https");
    if (!(secure || scheme.equals("http")) || !authority.matches()) {
      return Optional.empty();
    }
    int defaultPort = secure ? 443 : 80;
    int port = authority.group(2) == null ? defaultPort : Integer.parseInt(authority.group(2));
    return port < 1 || port > MAX_PORT
        ? Optional.empty()
        : Optional.of(new WebhookTarget(url, secure, authority.group(1), port));
  }

  /** Follows a {@code Location} header, unless its URL is unusable or would drop TLS. */
  Optional<WebhookTarget> redirect(String location) {
    try {
      URI base = url.getRawPath().isEmpty() ? url.resolve("/") : url;
      return parse(base.resolve(new URI(location)).toString())
          .filter(next -> next.secure || !secure);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** Gives nothing if the host is a name and not an IP address. */
  public Optional<InetAddress> address() {
    return InetAddresses.isUriInetAddress(host)
        ? Optional.of(InetAddresses.forUriString(host))
        : Optional.empty();
  }

  String requestUri() {
    URI ascii = URI.create(url.toASCIIString());
    String path = ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath();
    return ascii.getRawQuery() == null ? path : path + "?" + ascii.getRawQuery();
  }
}
