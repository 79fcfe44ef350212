package dev.stackroll.http;

import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Scope;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.protocol.tracking.Place;
import io.vertx.core.Future;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An admitted request, as a route sees it. */
final class Call {
  private final RoutingContext context;
  private final Parameters parameters;
  private final Caller caller;
  private final Upload upload;
  private final HttpSettings settings;

  Call(
      RoutingContext context,
      Parameters parameters,
      Caller caller,
      Upload upload,
      HttpSettings settings) {
    this.context = context;
    this.parameters = parameters;
    this.caller = caller;
    this.upload = upload;
    this.settings = settings;
  }

  Caller caller() {
    return caller;
  }

  Scope scope() {
    return caller.scope();
  }

  /** Of a route that names a project, or takes its key. */
  long projectId() {
    return caller.onlyProject().orElseThrow();
  }

  Parameters parameters() {
    return parameters;
  }

  String pathParameter(String name) {
    return Text.storable(context.pathParam(name));
  }

  /** The id in a parameter of the path. If it is no number, no such kind of thing is found. */
  long numericId(String name, String kind) {
    String text = pathParameter(name);
    return Optional.ofNullable(Longs.tryParse(text)).orElseThrow(() -> Missing.of(kind, text));
  }

  /** Of a route that takes a token or a cookie. */
  Credential credential() {
    return caller.signIn() == null
        ? Credential.keyOrToken(Credentials.of(context.request(), parameters).orElseThrow())
        : Credential.cookie(browser().cookie().orElseThrow());
  }

  /** The route must then answer with {@link Reply#UPGRADED}. */
  Future<Handshake.Upgraded> upgrade() {
    return Handshake.complete(context.request());
  }

  Browser browser() {
    return new Browser(context.request(), settings);
  }

  @Nullable String header(String name) {
    return headerValue(context.request().getHeader(name));
  }

  static @Nullable String headerValue(@Nullable String value) {
    return value == null || value.isBlank() ? null : Text.storable(value);
  }

  /** Behind a trusted proxy, the address that it forwards. */
  String senderAddress() {
    return settings.proxies().sender(peer(), context.request().headers().getAll("X-Forwarded-For"));
  }

  /** Null unless a trusted proxy says where the sender is. */
  @Nullable Place senderPlace() {
    return settings.proxies().place(peer(), context.request().headers());
  }

  private String peer() {
    return context.request().remoteAddress().hostAddress();
  }

  /** For analytics questions, which then stop if the caller leaves. */
  String ticket() {
    if (context.response().closed()) {
      throw new Problem(Problem.Code.INVALID_REQUEST, "The caller has left.");
    }
    String ticket = UUID.randomUUID().toString();
    context.addEndHandler(
        ended -> {
          if (ended.failed()) {
            Analytics.abandon(context.vertx(), ticket);
          }
        });
    return ticket;
  }

  Future<byte[]> body(int maxBytes) {
    return upload.read(maxBytes);
  }

  /** A small JSON object that has no fields but these. */
  Future<Form> form(String... fields) {
    return body(Form.MAX_BYTES).map(json -> Form.read(json, List.of(fields)));
  }

  /** Where callers reach this server, with no slash at the end. */
  String baseUrl() {
    String publicBase = settings.publicBase();
    if (publicBase != null) {
      return publicBase;
    }
    HostAndPort host = context.request().authority();
    SocketAddress local = context.request().localAddress();
    return "http://"
        + (host != null
            ? host.host() + (host.port() < 0 ? "" : ":" + host.port())
            : com.google.common.net.HostAndPort.fromParts(local.hostAddress(), local.port()));
  }

  /** This request's URL, with its cursor exchanged for another. */
  String urlWithCursor(String name, String cursor) {
    // The path is already encoded, but a client may have left in what would end a link.
    String path =
        UrlEscapers.urlFragmentEscaper().escape(context.normalizedPath()).replace("%25", "%");
    return baseUrl() + path + "?" + parameters.withCursor(name, cursor);
  }
}
