package dev.stackroll.api.access;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Text;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The place that a page comes from, or a pattern of such places.
 *
 * @param scheme is null in a pattern that takes any scheme, and then any port unless it names one
 * @param host may start with {@code *.} in a pattern, which stands for one or more labels
 * @param port is null for the scheme's own port
 */
public record Origin(@Nullable String scheme, String host, @Nullable String port) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:([a-z][a-z0-9+.-]*+)://)?((?:\\*\\.)?[a-z0-9_.-]++|\\[[0-9a-f:.]++])(?::(\\d{1,5}))?/?");

  public static Optional<Origin> parse(String text) {
    Matcher parts = FORM.matcher(Text.lower(text.strip()));
    return parts.matches()
        ? Optional.of(new Origin(parts.group(1), parts.group(2), parts.group(3)))
        : Optional.empty();
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Origin ofSetting(String text) {
    String hint =
        "%s is not an origin. Write it in ASCII with no path, such as https://example.com or"
            + " *.example.com. An empty list allows all.";
    return parse(text)
        .orElseThrow(() -> Refusal.ofField("allowed_origins", hint.formatted(Text.quoted(text))));
  }

  public boolean covers(Origin page) {
    boolean anyPort = scheme == null && port == null;
    return (scheme == null || scheme.equals(page.scheme))
        && (anyPort || effectivePort().equals(page.effectivePort()))
        && (host.startsWith("*.") ? page.host.endsWith(host.substring(1)) : host.equals(page.host));
  }

  private String effectivePort() {
    return port != null ? port : "https".equals(scheme) ? "443" : "80";
  }

  @JsonValue
  @Override
  public String toString() {
    return (scheme == null ? "" : scheme + "://") + host + (port == null ? "" : ":" + port);
  }
}
