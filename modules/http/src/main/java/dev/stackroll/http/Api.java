package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;
import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.tracking.TrackingOptions;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Leads a request through access to its route, and sends what comes of it. */
final class Api {
  private final Vertx vertx;
  private final HttpSettings settings;
  private final Backend backend;
  private final Allowances allowances;
  private final SubmissionGate gate;
  private final Access access;
  private final ProblemReplies problems;
  private final Dashboard dashboard;
  private final LiveFeed live;

  Api(Vertx vertx, HttpSettings settings, Backend backend, Allowances allowances) {
    this.vertx = vertx;
    this.settings = settings;
    this.backend = backend;
    this.allowances = allowances;
    this.gate = new SubmissionGate(backend, allowances);
    this.access = new Access(backend);
    this.problems = new ProblemReplies(backend.meters());
    this.dashboard = new Dashboard(vertx, settings);
    this.live = new LiveFeed(vertx);
  }

  void closeSockets() {
    live.stop();
  }

  Router router() {
    Router router = Router.router(vertx);
    Map<String, Set<String>> methodsByPath = new LinkedHashMap<>();
    Map<String, Set<String>> openMethodsByPath = new HashMap<>();
    for (Route route : routes()) {
      Set<String> allowed = methodsByPath.computeIfAbsent(route.path(), path -> new TreeSet<>());
      var mounted = router.route(route.method(), route.path());
      allowed.add(route.method().name());
      if (route.method().equals(HttpMethod.GET)) {
        mounted.method(HttpMethod.HEAD);
        allowed.add(HttpMethod.HEAD.name());
      }
      if (route.need().submits()) {
        openMethodsByPath
            .computeIfAbsent(route.path(), path -> new TreeSet<>())
            .add(route.method().name());
      }
      mounted.handler(context -> serve(route, context));
    }
    methodsByPath.forEach(
        (path, allowed) ->
            router
                .route(path)
                .handler(
                    context ->
                        serveOtherMethod(
                            context, allowed, openMethodsByPath.getOrDefault(path, Set.of()))));
    return router
        .errorHandler(400, context -> refuse(context.request(), unreadableTarget()))
        .errorHandler(404, context -> serveOutsideApi(context.request()))
        .errorHandler(500, context -> refuse(context.request(), context.failure()));
  }

  List<Route> routes() {
    return Stream.of(
            new IngestRoutes(vertx, backend, settings.maxBodyBytes()).routes(),
            new TrackingRoutes(backend, settings).routes(),
            new DomainRoutes(backend).routes(),
            new SettingsRoutes<>(backend, TrackingOptions.SECTION).routes(),
            new SettingsRoutes<>(backend, SubmissionSettings.SECTION).routesWithPatch(),
            new ExceptionlessRoutes(backend, settings).routes(),
            new SentryRoutes(backend, settings).routes(),
            new QueryRoutes(vertx, backend).routes(),
            new ReportRoutes(vertx, backend).routes(),
            new FunnelRoutes(vertx, backend).routes(),
            new ImpactRoutes(vertx, backend).routes(),
            new GoalRoutes(backend).routes(),
            new RulesRoutes(vertx, backend).routes(),
            new RemovalRoutes(vertx).routes(),
            new GroupingRoutes(vertx, backend).routes(),
            new ExportRoutes(vertx, backend).routes(),
            new TrackerRoutes().routes(),
            new StackRoutes(vertx, backend).routes(),
            new TriageRoutes(vertx, backend).routes(),
            new EventRoutes(vertx, backend).routes(),
            new ProjectRoutes(backend).routes(),
            new TokenRoutes(backend).routes(),
            new AuthRoutes(backend, allowances.passwords()).routes(),
            new AccountRoutes(backend).routes(),
            new MemberRoutes(backend).routes(),
            new SavedViewRoutes(backend).routes(),
            new WebhookRoutes(vertx, backend).routes(),
            new LiveRoutes(vertx, access, allowances.sockets(), live).routes(),
            new AdminRoutes(vertx, backend).routes(),
            new StatusRoutes(vertx, backend).routes())
        .flatMap(List::stream)
        .toList();
  }

  private void serve(Route route, RoutingContext context) {
    HttpServerRequest request = context.request();
    if (route.need().submits()) {
      Cors.allow(request.response());
    }
    Upload upload = uploadOf(request);
    boolean handshake = Handshake.isIn(request);
    if (handshake) {
      // A request that has been read to its end can no longer be upgraded.
      request.pause();
    }
    ConnectionBudget connections = allowances.connections();
    HttpConnection connection = request.connection();
    Future<Void> room = connections.begin(connection);
    // A supervisor would restart a server that is only busy.
    (route.path().equals(StatusRoutes.LIVE) ? room.otherwiseEmpty() : room)
        .map(begun -> Parameters.of(request.uri()))
        .compose(parameters -> admit(route, context, parameters, upload))
        .compose(call -> act(route, call))
        .otherwise(failure -> problems.of(request, failure, route.reasonHeader()))
        .onSuccess(
            reply -> {
              upload.finish();
              if (!reply.equals(Reply.UPGRADED)) {
                if (handshake) {
                  request.resume();
                }
                send(reply, request.response(), () -> connections.end(connection));
              }
            });
  }

  /** The work ends before a whole reply is sent, so that a caller who never reads holds no room. */
  private static void send(Reply reply, HttpServerResponse response, Runnable endWork) {
    if (reply.rest() == null) {
      endWork.run();
      reply.send(response);
    } else {
      reply.send(response).onComplete(sent -> endWork.run());
    }
  }

  private static Future<Reply> act(Route route, Call call) {
    if (!route.takesAnyParameter()) {
      route.parameters().refuseOthers(call.parameters());
    }
    return route.action().apply(call);
  }

  private Future<Call> admit(
      Route route, RoutingContext context, Parameters parameters, Upload upload) {
    Function<Caller, Call> callBy =
        caller -> new Call(context, parameters, caller, upload, settings);
    Future<Optional<Credential>> credential =
        route.keyFinder() == null
            ? Future.succeededFuture(credentialOf(route, context.request(), parameters))
            : route
                .keyFinder()
                .apply(callBy.apply(Caller.ANONYMOUS))
                .map(key -> Optional.of(Credential.keyOrToken(key)));
    return credential.compose(found -> identify(route, context, found)).map(callBy);
  }

  /** A key or token wins over a cookie, and no cookie counts where other origins are answered. */
  private Optional<Credential> credentialOf(
      Route route, HttpServerRequest request, Parameters parameters) {
    if (route.need() == Route.Need.NOTHING) {
      return Optional.empty();
    }
    return Credentials.of(request, parameters)
        .map(Credential::keyOrToken)
        .or(
            () ->
                route.need().submits()
                    ? Optional.empty()
                    : new Browser(request, settings).cookie().map(Credential::cookie));
  }

  private Future<Caller> identify(
      Route route, RoutingContext context, Optional<Credential> credential) {
    HttpServerRequest request = context.request();
    return access
        .admit(route.need(), credential, context.pathParam("project"))
        .compose(
            caller -> {
              if (caller.signIn() != null) {
                new Browser(request, settings).requireCsrfToken(credential.orElseThrow().secret());
              }
              return route.need().submits() && caller.role() == null
                  ? gate.admit(route.need(), caller, credential.orElseThrow().secret(), request)
                  : Future.succeededFuture(caller);
            });
  }

  private void serveOutsideApi(HttpServerRequest request) {
    uploadOf(request).finish();
    dashboard
        .find(request)
        .map(found -> found.orElseThrow(() -> noSuchRoute(request)))
        .otherwise(failure -> problems.of(request, failure, null))
        .onSuccess(reply -> reply.send(request.response()));
  }

  private Upload uploadOf(HttpServerRequest request) {
    return new Upload(vertx, request, allowances.uploads(), settings.uploadTimeout());
  }

  /** {@code open} are the allowed methods that pages on other origins may use. */
  private void serveOtherMethod(RoutingContext context, Set<String> allowed, Set<String> open) {
    HttpServerRequest request = context.request();
    if (request.method().equals(HttpMethod.OPTIONS) && !open.isEmpty()) {
      uploadOf(request).finish();
      Cors.preflight(request, open).send(request.response());
      return;
    }
    String methods = String.join(", ", allowed);
    context.response().putHeader(HttpHeaders.ALLOW, methods);
    refuse(
        context.request(),
        new Refusal(405, "method_not_allowed", "This route takes only %s.".formatted(methods)));
  }

  private void refuse(HttpServerRequest request, Throwable failure) {
    uploadOf(request).finish();
    problems.of(request, failure, null).send(request.response());
  }

  /** Answers what could not be read as HTTP. Nothing more can be read from its connection. */
  void refuseInvalid(HttpServerRequest request) {
    request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    problems
        .ofUnread(undecodable(request.decoderResult().cause()))
        .send(request.response())
        .onComplete(sent -> request.connection().close());
  }

  private Refusal undecodable(Throwable cause) {
    if (cause instanceof TooLongHttpLineException) {
      return new Refusal(
          414,
          "too_large",
          "The URL is too long. A filter holds at most %d characters, and a list at most %d ids."
              .formatted(settings.maxFilterLength(), TriageRoutes.MAX_IDS));
    }
    return cause instanceof TooLongHttpHeaderException
        ? new Refusal(431, "too_large", "The request's headers are too large. Send fewer.")
        : new Refusal(
            400,
            "invalid_request",
            "The request is not valid HTTP/1.1. Percent-encode any spaces in its URL.");
  }

  private static Problem unreadableTarget() {
    return new Problem(
        INVALID_REQUEST,
        "The URL or the Host header cannot be read. In a URL, write a percent sign as %25.");
  }

  private static Problem noSuchRoute(HttpServerRequest request) {
    return new Problem(
        NOT_FOUND,
        "There is no route %s. %s/openapi.json lists those that exist."
            .formatted(Text.quoted(Strings.nullToEmpty(request.path())), Route.API));
  }
}
