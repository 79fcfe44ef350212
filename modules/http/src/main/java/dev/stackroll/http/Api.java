package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;
import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Leads a request through access to its route, and sends what comes of it. */
final class Api {
  private final Vertx vertx;
  private final HttpSettings settings;
  private final Backend backend;
  private final UploadBudget budget;
  private final Access access;
  private final ProblemReplies problems;

  Api(Vertx vertx, HttpSettings settings, Backend backend, UploadBudget budget) {
    this.vertx = vertx;
    this.settings = settings;
    this.backend = backend;
    this.budget = budget;
    this.access = new Access(backend.adminToken(), backend.tokens(), backend.projects());
    this.problems = new ProblemReplies(backend.meters());
  }

  Router router() {
    Router router = Router.router(vertx);
    Map<String, Set<String>> methodsByPath = new LinkedHashMap<>();
    for (Route route : routes()) {
      Set<String> allowed = methodsByPath.computeIfAbsent(route.path(), path -> new TreeSet<>());
      var mounted = router.route(route.method(), route.path());
      allowed.add(route.method().name());
      if (route.method().equals(HttpMethod.GET)) {
        mounted.method(HttpMethod.HEAD);
        allowed.add(HttpMethod.HEAD.name());
      }
      mounted.handler(context -> serve(route, context));
    }
    methodsByPath.forEach(
        (path, allowed) -> router.route(path).handler(context -> refuseMethod(context, allowed)));
    return router
        .errorHandler(400, context -> refuse(context.request(), unreadableTarget()))
        .errorHandler(404, context -> refuse(context.request(), noSuchRoute(context.request())))
        .errorHandler(500, context -> refuse(context.request(), context.failure()));
  }

  private List<Route> routes() {
    return Stream.of(
            new IngestRoutes(backend, settings.maxBodyBytes()).routes(),
            new TrackingRoutes(vertx, backend, settings).routes(),
            new ClientRoutes(vertx, backend, settings).routes(),
            new QueryRoutes(vertx, backend, settings).routes(),
            new ReportRoutes(vertx, backend, settings).routes(),
            new RulesRoutes(vertx, backend, settings).routes(),
            new RemovalRoutes(vertx, backend, settings).routes(),
            new GroupingRoutes(vertx, backend, settings).routes(),
            new FileRoutes(vertx, backend, settings).routes(),
            new TrackerRoutes().routes(),
            new StackRoutes(vertx, backend).routes(),
            new TriageRoutes(vertx, backend).routes(),
            new EventRoutes(vertx, backend).routes(),
            new ProjectRoutes(backend).routes(),
            new TokenRoutes(backend).routes(),
            new AdminRoutes(vertx, backend).routes(),
            new StatusRoutes(vertx, backend).routes())
        .flatMap(List::stream)
        .toList();
  }

  private void serve(Route route, RoutingContext context) {
    HttpServerRequest request = context.request();
    var upload = new Upload(vertx, request, budget, settings.uploadTimeout());
    Future.succeededFuture(request.uri())
        .map(Parameters::of)
        .compose(parameters -> admit(route, context, parameters, upload))
        .compose(route.action())
        .otherwise(failure -> problems.of(request, failure))
        .onSuccess(
            reply -> {
              upload.finish();
              reply.send(request.response());
            });
  }

  private Future<Call> admit(
      Route route, RoutingContext context, Parameters parameters, Upload upload) {
    return access
        .admit(
            route.need(),
            Credentials.of(context.request(), parameters),
            context.pathParam("project"))
        .map(caller -> new Call(context, parameters, caller, upload, settings.publicUrl()));
  }

  private void refuseMethod(RoutingContext context, Set<String> allowed) {
    String methods = String.join(", ", allowed);
    context.response().putHeader(HttpHeaders.ALLOW, methods);
    refuse(
        context.request(),
        new Refusal(405, "method_not_allowed", "This route takes only %s.".formatted(methods)));
  }

  private void refuse(HttpServerRequest request, Throwable failure) {
    new Upload(vertx, request, budget, settings.uploadTimeout()).finish();
    problems.of(request, failure).send(request.response());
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
