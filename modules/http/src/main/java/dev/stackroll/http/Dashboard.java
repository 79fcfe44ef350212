package dev.stackroll.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.html.HtmlEscapers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Serves the web app, which {@code modules/web} builds. Its URLs are no part of the API. */
final class Dashboard {
  private static final String FOLDER = "dev/stackroll/web/app";
  private static final String BASE_TAG = "<base href=\"%s/\" />";

  /** The app tells these apart itself, so all get the same file. */
  private static final Pattern PAGE =
      Pattern.compile("/|/sign-in|/welcome|/(projects|settings)(/.*)?");

  private static final Pattern ASSET = Pattern.compile("/assets/[\\w.-]+\\.(js|css|svg)");
  private static final Map<String, String> ASSET_TYPES =
      Map.of(
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private static final Pattern GZIP_ACCEPTED =
      Pattern.compile("\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))", Pattern.CASE_INSENSITIVE);

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'self'; form-action 'self'; frame-ancestors 'none'";

  private final Vertx vertx;
  private final String baseTag;

  Dashboard(Vertx vertx, HttpSettings settings) {
    this.vertx = vertx;
    this.baseTag = BASE_TAG.formatted(HtmlEscapers.htmlEscaper().escape(settings.publicPath()));
  }

  /** Empty unless the request is for a page or an asset that exists. */
  Future<Optional<Reply>> find(HttpServerRequest request) {
    String path = Strings.nullToEmpty(request.path());
    if (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD)) {
      if (PAGE.matcher(path).matches()) {
        return vertx.executeBlocking(() -> page().map(Dashboard::guarded), false);
      }
      if (ASSET.matcher(path).matches()) {
        String accepted = String.join(",", request.headers().getAll(HttpHeaders.ACCEPT_ENCODING));
        boolean gzip = GZIP_ACCEPTED.matcher(accepted).find();
        return vertx.executeBlocking(() -> asset(path, gzip).map(Dashboard::guarded), false);
      }
    }
    return Future.succeededFuture(Optional.empty());
  }

  private Optional<Reply> page() throws IOException {
    return read("/index.html")
        .map(html -> new String(html, UTF_8).replace(BASE_TAG.formatted(""), baseTag))
        .map(
            html ->
                Reply.of(200, "text/html; charset=utf-8", html.getBytes(UTF_8))
                    .withHeader("Cache-Control", "no-cache"));
  }

  /** An asset's name holds a hash of its content, so a browser may keep it for good. */
  private static Optional<Reply> asset(String path, boolean gzip) throws IOException {
    String type = requireNonNull(ASSET_TYPES.get(path.substring(path.lastIndexOf('.') + 1)));
    Optional<byte[]> packed = gzip ? read(path + ".gz") : Optional.empty();
    Optional<Reply> found =
        packed.isPresent()
            ? packed.map(body -> Reply.of(200, type, body).withHeader("Content-Encoding", "gzip"))
            : read(path).map(body -> Reply.of(200, type, body));
    return found.map(
        reply ->
            reply
                .withHeader("Cache-Control", "public, max-age=31536000, immutable")
                .withHeader("Vary", "Accept-Encoding"));
  }

  private static Reply guarded(Reply reply) {
    return reply
        .withHeader("Content-Security-Policy", POLICY)
        .withHeader("Referrer-Policy", "same-origin");
  }

  private static Optional<byte[]> read(String path) throws IOException {
    try (InputStream file = Dashboard.class.getClassLoader().getResourceAsStream(FOLDER + path)) {
      return file == null ? Optional.empty() : Optional.of(file.readAllBytes());
    }
  }
}
