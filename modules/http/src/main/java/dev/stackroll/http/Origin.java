package dev.stackroll.http;

import dev.stackroll.model.Text;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a page comes from, or a pattern of such places.
 *
 * @param scheme null in a pattern that takes any scheme, and then any port unless it names one
 * @param host in a pattern, {@code *.} in front stands for one or more labels
 * @param port null for the scheme's own
 */
record Origin(@Nullable String scheme, String host, @Nullable String port) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:([a-z][a-z0-9+.-]*+)://)?((?:\\*\\.)?[a-z0-9_.-]++|\\[[0-9a-f:.]++])(?::(\\d{1,5}))?/?");

  static Optional<Origin> parse(String text) {
    Matcher parts = FORM.matcher(Text.lower(text.strip()));
    return parts.matches()
        ? Optional.of(new Origin(parts.group(1), parts.group(2), parts.group(3)))
        : Optional.empty();
  }

  boolean covers(Origin page) {
    boolean anyPort = scheme == null && port == null;
    return (scheme == null || scheme.equals(page.scheme))
        && (anyPort || effectivePort().equals(page.effectivePort()))
        && (host.startsWith("*.") ? page.host.endsWith(host.substring(1)) : host.equals(page.host));
  }

  private String effectivePort() {
    return port != null ? port : "https".equals(scheme) ? "443" : "80";
  }

  @Override
  public String toString() {
    return (scheme == null ? "" : scheme + "://") + host + (port == null ? "" : ":" + port);
  }
}
