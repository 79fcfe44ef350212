package dev.stackroll.http.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.html.HtmlEscapers;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.http.core.HttpSettings;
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
public record DashboardFiles(Vertx vertx, HttpSettings settings) {
  private static final String FOLDER = "dev/stackroll/web/app";
  private static final String BASE_TAG = "<base href=\"%s/\" />";

  /** The app tells these pages apart by itself, so all of them get the same file. */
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

  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'self'; form-action 'self'; frame-ancestors 'none'";

  /** The result is empty unless the request is for a page or an asset that exists. */
  public Future<Optional<Reply<Void>>> find(HttpServerRequest request) {
    String path = Strings.nullToEmpty(request.path());
    if (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD)) {
      if (PAGE.matcher(path).matches()) {
        return vertx.executeBlocking(this::page, false);
      }
      if (ASSET.matcher(path).matches()) {
        String accepted = String.join(",", request.headers().getAll(HttpHeaders.ACCEPT_ENCODING));
        boolean gzip = GZIP_ACCEPTED.matcher(accepted).find();
        return vertx.executeBlocking(() -> asset(path, gzip), false);
      }
    }
    return Future.succeededFuture(Optional.empty());
  }

  private Optional<Reply<Void>> page() throws IOException {
    String baseTag = BASE_TAG.formatted(HtmlEscapers.htmlEscaper().escape(settings.publicPath()));
    return read("/index.html")
        .map(html -> new String(html, UTF_8).replace(BASE_TAG.formatted(""), baseTag))
        .map(html -> reply("text/html; charset=utf-8", html.getBytes(UTF_8), "no-cache"));
  }

  /** An asset's name holds a hash of its content, so a browser may keep it for good. */
  private static Optional<Reply<Void>> asset(String path, boolean gzip) throws IOException {
    String type = requireNonNull(ASSET_TYPES.get(path.substring(path.lastIndexOf('.') + 1)));
    Optional<byte[]> packed = gzip ? read(path + ".gz") : Optional.empty();
    Optional<byte[]> file = packed.isPresent() ? packed : read(path);
    return file.map(body -> reply(type, body, "public, max-age=31536000, immutable"))
        .map(reply -> packed.isPresent() ? reply.withHeader("Content-Encoding", "gzip") : reply)
        .map(reply -> reply.withHeader("Vary", "Accept-Encoding"));
  }

  private static Reply<Void> reply(String type, byte[] body, String caching) {
    return Reply.<Void>ofBytes(type, body)
        .withHeader("Cache-Control", caching)
        .withHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        .withHeader("Referrer-Policy", "same-origin");
  }

  private static Optional<byte[]> read(String path) throws IOException {
    try (InputStream file =
        DashboardFiles.class.getClassLoader().getResourceAsStream(FOLDER + path)) {
      return file == null ? Optional.empty() : Optional.of(file.readAllBytes());
    }
  }
}
