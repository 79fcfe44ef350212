package dev.stackroll.model.formats;

import com.google.common.base.Strings;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The user, host and port of a URL. {@link URI} gives none of them if the host has an underscore,
 * as the names of containers often do.
 *
 * @param userInfo already percent-decoded
 * @param port -1 if the URL names none
 */
public record UrlAuthority(@Nullable String userInfo, String host, int port) {
  private static final Pattern WITH_UNDERSCORE = Pattern.compile("([^@]*@)?([\\w.-]+)(:\\d{1,5})?");

  /** Gives nothing if the URL has no host. */
  public static Optional<UrlAuthority> of(URI url) {
    if (url.getHost() != null) {
      return Optional.of(new UrlAuthority(url.getUserInfo(), url.getHost(), url.getPort()));
    }
    Matcher parts = WITH_UNDERSCORE.matcher(Strings.nullToEmpty(url.getRawAuthority()));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String host = parts.group(2);
    URI withPlainHost = URI.create("//" + parts.replaceFirst("$1host$3"));
    return Optional.of(
        new UrlAuthority(withPlainHost.getUserInfo(), host, withPlainHost.getPort()));
  }

  /** Leaves out the password, so that it is safe to log. */
  @Override
  public String toString() {
    return port < 0 ? host : host + ":" + port;
  }
}
