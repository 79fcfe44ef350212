package dev.stackroll.search.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Problem;
import dev.stackroll.model.formats.UrlAuthority;
import java.net.URI;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where Elasticsearch is.
 *
 * @param url may hold {@code user:password@}, and a path prefix
 * @param apiKey in its encoded form; it wins over a password
 * @param caCertificate a PEM file to trust in place of the JVM's certificates
 * @param indexPrefix starts the name of every index, so that servers can share a cluster
 * @param shards of each index of raw events that is made from now on
 * @param replicas of each such index; without a number, it has one if the cluster has a node for it
 */
public record ElasticsearchSettings(
    URI url,
    @Nullable String apiKey,
    @Nullable String caCertificate,
    String indexPrefix,
    int shards,
    @Nullable Integer replicas) {

  // The prefix is written into ES|QL and into paths, so it is held to what needs no quoting.
  private static final Pattern PREFIX = Pattern.compile("[a-z][a-z0-9_-]{0,99}");

  public ElasticsearchSettings {
    boolean isHttp = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
    if (UrlAuthority.of(url).isEmpty() || !isHttp) {
      throw new Problem(
          Problem.Code.MISCONFIGURED,
          "The Elasticsearch URL must read http[s]://[USER:PASSWORD@]HOST[:PORT], with special"
              + " characters percent-encoded.");
    }
    if (!PREFIX.matcher(indexPrefix).matches()) {
      throw new Problem(
          Problem.Code.MISCONFIGURED,
          "The index prefix must start with a letter and hold only lower-case letters, digits, -"
              + " and _.");
    }
  }

  public ElasticsearchSettings(
      URI url, @Nullable String apiKey, @Nullable String caCertificate, String indexPrefix) {
    this(url, apiKey, caCertificate, indexPrefix, 1, null);
  }

  UrlAuthority authority() {
    return UrlAuthority.of(url).orElseThrow();
  }

  boolean secure() {
    return "https".equals(url.getScheme());
  }

  int port() {
    int usual = secure() ? 443 : 80;
    return authority().port() < 0 ? usual : authority().port();
  }

  String pathPrefix() {
    return url.getRawPath().replaceFirst("/$", "");
  }

  Optional<String> authorization() {
    if (apiKey != null) {
      return Optional.of("ApiKey " + apiKey);
    }
    return Optional.ofNullable(authority().userInfo())
        .map(user -> "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
  }

  /** This leaves out the credentials, so it is safe to log. */
  @Override
  public String toString() {
    return "%s://%s:%d%s".formatted(url.getScheme(), authority().host(), port(), pathPrefix());
  }
}
