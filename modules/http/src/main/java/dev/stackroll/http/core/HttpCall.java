package dev.stackroll.http.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.json.QueryParameters;
import dev.stackroll.api.operation.Call;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.body.PostBody;
import dev.stackroll.protocol.tracking.VisitorPlace;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An HTTP request as an operation sees it. Its caller is anonymous until it is admitted. */
public record HttpCall(
    RoutingContext context,
    QueryParameters parameters,
    Caller caller,
    Upload upload,
    HttpSettings settings)
    implements Call {
  /** This is far more than any route reads. */
  private static final int MAX_PARAMETERS = 256;

  public static HttpCall of(RoutingContext context, Upload upload, HttpSettings settings) {
    QueryParameters parameters = decodeQuery(context.request().uri());
    return new HttpCall(context, parameters, Caller.ANONYMOUS, upload, settings);
  }

  public HttpCall admittedAs(Caller admitted) {
    return new HttpCall(context, parameters, admitted, upload, settings);
  }

  public HttpServerRequest request() {
    return context.request();
  }

  @Override
  public String pathParameter(String name) {
    return Text.storable(context.pathParam(name));
  }

  /** A blank header counts as none. */
  public @Nullable String header(String name) {
    String value = request().getHeader(name);
    return value == null || value.isBlank() ? null : Text.storable(value);
  }

  @Override
  public Future<byte[]> body(int maxBytes) {
    return upload.read(maxBytes);
  }

  @Override
  public Future<byte[]> file(int maxBytes) {
    String encoding = header("Content-Encoding");
    return body(maxBytes)
        .compose(
            sent ->
                context
                    .vertx()
                    .executeBlocking(() -> PostBody.unpackFile(sent, encoding, maxBytes)))
        .map(upload::holdUnpacked);
  }

  /** Behind a trusted proxy, this is the address that the proxy forwards. */
  @Override
  public String senderAddress() {
    return settings.proxies().sender(peer(), forwardedFor());
  }

  @Override
  public boolean senderMayBeForged() {
    return settings.proxies().senderMayBeForged(peer(), forwardedFor());
  }

  /** The result is null unless a trusted proxy says where the sender is. */
  public @Nullable VisitorPlace senderPlace() {
    return settings.proxies().place(peer(), request().headers());
  }

  @Override
  public String ticket() {
    if (context.response().closed()) {
      throw Refusal.invalidRequest("The caller has left.");
    }
    String ticket = UUID.randomUUID().toString();
    context.addEndHandler(
        ended -> {
          if (ended.failed()) {
            AnalyticsEndpoints.abandon(context.vertx(), ticket);
          }
        });
    return ticket;
  }

  @Override
  public String baseUrl() {
    String publicBase = settings.publicBase();
    if (publicBase != null) {
      return publicBase;
    }
    HostAndPort host = request().authority();
    SocketAddress local = request().localAddress();
    return (isHttps() ? "https://" : "http://")
        + (host != null
            ? host.host() + (host.port() < 0 ? "" : ":" + host.port())
            : com.google.common.net.HostAndPort.fromParts(local.hostAddress(), local.port()));
  }

  /** Tells whether callers reach the server over HTTPS, which a proxy then ends. */
  public boolean isHttps() {
    URI publicUrl = settings.publicUrl();
    return publicUrl != null
        ? publicUrl.getScheme().equals("https")
        : settings.proxies().endedTls(peer(), header("X-Forwarded-Proto"));
  }

  /** Gives this request's URL, with its cursor exchanged for another. */
  String urlWithCursor(String cursorName, String cursor) {
    // The path is already encoded, but a client may have left in what would end a link.
    String path =
        UrlEscapers.urlFragmentEscaper().escape(context.normalizedPath()).replace("%25", "%");
    List<String> query = new ArrayList<>();
    for (Map.Entry<String, List<String>> sent : parameters.values().entrySet()) {
      if (!Set.of("before", "after").contains(Text.lower(sent.getKey()))) {
        sent.getValue().forEach(value -> query.add(encodePair(sent.getKey(), value)));
      }
    }
    query.add(encodePair(cursorName, cursor));
    return baseUrl() + path + "?" + String.join("&", query);
  }

  private String peer() {
    return request().remoteAddress().hostAddress();
  }

  private List<String> forwardedFor() {
    return request().headers().getAll("X-Forwarded-For");
  }

  private static String encodePair(String name, String value) {
    return URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8);
  }

  private static QueryParameters decodeQuery(String uri) {
    Map<String, List<String>> values;
    try {
      values =
          QueryStringDecoder.builder()
              // A filter may hold a semicolon.
              .semicolonIsNormalChar(true)
              .maxParams(MAX_PARAMETERS + 1)
              // Clients such as curl send UTF-8 unescaped, and it arrives one byte to a character.
              .build(new String(uri.getBytes(ISO_8859_1), UTF_8))
              .parameters();
    } catch (IllegalArgumentException badEscape) {
      throw Refusal.invalidRequest("The URL's query cannot be read. Write a percent sign as %25.");
    }
    if (values.values().stream().mapToInt(List::size).sum() > MAX_PARAMETERS) {
      throw Refusal.invalidRequest(
          "A URL holds at most %d parameters. Send fewer.".formatted(MAX_PARAMETERS));
    }
    return new QueryParameters(values);
  }
}
