package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import com.google.common.base.Strings;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.RecordField;
import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.stacks.TriageOperations;
import dev.stackroll.http.auth.ForeignProtocol;
import dev.stackroll.http.auth.RequestAdmission;
import dev.stackroll.http.auth.SentKeys;
import dev.stackroll.http.core.Cors;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.core.ProblemReplies;
import dev.stackroll.http.core.ReplyWriter;
import dev.stackroll.http.core.Upload;
import dev.stackroll.http.files.DashboardFiles;
import dev.stackroll.http.live.LiveRoutes;
import dev.stackroll.http.live.WebSocketHandshake;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Leads each request through admission to its operation, and sends what comes of it.
 *
 * @param owners the objects whose methods have routes. If two paths match a request, the earlier
 *     owner's wins.
 * @param postgres every route needs this store, except those that anybody may GET
 */
public record ApiRouter(
    Vertx vertx,
    HttpSettings settings,
    List<Object> owners,
    RequestAdmission admission,
    StoreWatch postgres,
    SharedLimits limits,
    MeterRegistry meters) {
  Router router() {
    Router router = Router.router(vertx);
    Map<String, List<Operation>> byPath = new LinkedHashMap<>();
    for (Object owner : owners) {
      for (Operation operation : Operation.declaredIn(owner.getClass())) {
        String path = operation.path().replace('{', ':').replace("}", "");
        byPath.computeIfAbsent(path, first -> new ArrayList<>()).add(operation);
        var route = router.route(path);
        methodsOf(operation).map(HttpMethod::valueOf).forEach(route::method);
        route.handler(context -> serve(owner, operation, context));
      }
    }
    byPath.forEach(
        (path, all) ->
            router.route(path).handler(context -> serveOtherMethod(context.request(), all)));
    return router
        .errorHandler(400, context -> refuse(context.request(), unreadableTarget()))
        .errorHandler(404, context -> serveOutsideApi(context.request()))
        .errorHandler(500, context -> refuse(context.request(), context.failure()));
  }

  private static Stream<String> methodsOf(Operation operation) {
    String method = operation.httpMethod();
    return method.equals("GET") ? Stream.of(method, "HEAD") : Stream.of(method);
  }

  private void serve(Object owner, Operation operation, RoutingContext context) {
    HttpServerRequest request = context.request();
    if (operation.need().submits()) {
      Cors.allow(request.response());
    }
    Upload upload = uploadOf(request);
    boolean handshake = WebSocketHandshake.isIn(request);
    if (handshake) {
      // A request that has been read to its end can no longer be upgraded.
      request.pause();
    }
    ForeignProtocol protocol = owner instanceof ForeignProtocol foreign ? foreign : null;
    String reasonHeader = protocol == null ? null : protocol.reasonHeader();
    Supplier<Future<Reply<?>>> answer =
        () ->
            admission
                .admit(operation, HttpCall.of(context, upload, settings), protocol)
                .compose(call -> perform(owner, operation, call));
    reserveConnection(operation, request)
        .compose(reserved -> whilePostgresAnswers(operation, answer))
        .otherwise(failure -> problems().of(request, failure, reasonHeader))
        .onSuccess(
            reply -> {
              upload.finish();
              if (reply.status() != LiveRoutes.SWITCHING_PROTOCOLS) {
                if (handshake) {
                  request.resume();
                }
                send(reply, request);
              }
            });
  }

  /** The liveness probe always passes, or a supervisor would restart a server that is only busy. */
  private Future<Void> reserveConnection(Operation operation, HttpServerRequest request) {
    Future<Void> room = limits.connections().begin(request.connection());
    return operation.path().equals(StatusRoutes.LIVE) ? room.otherwiseEmpty() : room;
  }

  /** A post of events is always tried, so that no false alarm can cost an event. */
  private Future<Reply<?>> whilePostgresAnswers(
      Operation operation, Supplier<Future<Reply<?>>> answer) {
    if (operation.need() == Need.NOTHING && operation.httpMethod().equals("GET")) {
      return answer.get();
    }
    return operation.need().submits()
        ? postgres.namingOutage(answer.get())
        : postgres.untilDown(answer);
  }

  private static Future<Reply<?>> perform(Object owner, Operation operation, HttpCall call) {
    // SDKs, probes and script tags add parameters of their own, which must cost no event.
    if (!operation.need().submits() && operation.need() != Need.NOTHING) {
      call.parameters().values().keySet().forEach(name -> requireKnown(operation, name));
    }
    return operation.call(owner, call).map(result -> ReplyWriter.encode(result, operation, call));
  }

  /** A misspelt parameter would silently ask another question, or make another change. */
  private static void requireKnown(Operation operation, String name) {
    // Some HTTP libraries add "_" to get past a cache.
    if (operation.takesParameter(name) || SentKeys.isKeyParameter(name) || name.equals("_")) {
      return;
    }
    String offered =
        operation.parameters().stream()
            .filter(parameter -> !parameter.property().hidden())
            .map(RecordField::name)
            .collect(Collectors.joining(", "));
    String mend = offered.isEmpty() ? "This route takes none in its URL" : "Use only: " + offered;
    throw Refusal.invalidRequest(
        "The parameter %s is unknown. %s.".formatted(Text.quoted(name), mend));
  }

  /** A whole reply frees its connection's room first, so a caller who never reads holds none. */
  private void send(Reply<?> reply, HttpServerRequest request) {
    HttpConnection connection = request.connection();
    if (reply.body() instanceof FileDownload) {
      write(reply, request).onComplete(sent -> limits.connections().end(connection));
    } else {
      limits.connections().end(connection);
      write(reply, request);
    }
  }

  private Future<Void> write(Reply<?> reply, HttpServerRequest request) {
    return ReplyWriter.send(
        reply, request, limits.replies(), refusal -> problems().of(request, refusal, null));
  }

  private void serveOutsideApi(HttpServerRequest request) {
    uploadOf(request).finish();
    new DashboardFiles(vertx, settings)
        .find(request)
        .<Reply<?>>map(found -> found.orElseThrow(() -> noSuchRoute(request)).withStatus(200))
        .otherwise(failure -> problems().of(request, failure, null))
        .onSuccess(reply -> write(reply, request));
  }

  /** Answers a request whose path has operations, but none with the request's method. */
  private void serveOtherMethod(HttpServerRequest request, List<Operation> ofPath) {
    Set<String> openToOtherOrigins = new TreeSet<>();
    ofPath.stream()
        .filter(operation -> operation.need().submits())
        .forEach(operation -> openToOtherOrigins.add(operation.httpMethod()));
    if (request.method().equals(HttpMethod.OPTIONS) && !openToOtherOrigins.isEmpty()) {
      uploadOf(request).finish();
      write(Cors.preflight(request, openToOtherOrigins), request);
      return;
    }
    String methods =
        ofPath.stream().flatMap(ApiRouter::methodsOf).sorted().collect(Collectors.joining(", "));
    request.response().putHeader(HttpHeaders.ALLOW, methods);
    String message = "This route takes only %s.".formatted(methods);
    refuse(request, new Refusal(405, "method_not_allowed", message));
  }

  private void refuse(HttpServerRequest request, Throwable failure) {
    uploadOf(request).finish();
    write(problems().of(request, failure, null), request);
  }

  /** Answers what could not be read as HTTP. Nothing more can be read from its connection. */
  void refuseInvalid(HttpServerRequest request) {
    request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    write(problems().ofUnreadable(undecodable(request.decoderResult().cause())), request)
        .onComplete(sent -> request.connection().close());
  }

  private ProblemReplies problems() {
    return new ProblemReplies(meters);
  }

  private Upload uploadOf(HttpServerRequest request) {
    return new Upload(vertx, request, limits.uploads(), settings.uploadTimeout());
  }

  private Refusal undecodable(Throwable cause) {
    if (cause instanceof TooLongHttpLineException) {
      String bounds =
          "A filter holds at most %d characters, and a list at most %d ids."
              .formatted(settings.maxFilterLength(), TriageOperations.MAX_IDS);
      return new Refusal(414, "too_large", "The URL is too long. " + bounds);
    }
    String malformed = "The request is not valid HTTP/1.1. Percent-encode any spaces in its URL.";
    return cause instanceof TooLongHttpHeaderException
        ? new Refusal(431, "too_large", "The request's headers are too large. Send fewer.")
        : new Refusal(400, "invalid_request", malformed);
  }

  private static Problem unreadableTarget() {
    return Refusal.invalidRequest(
        "The URL or the Host header cannot be read. In a URL, write a percent sign as %25.");
  }

  private static Problem noSuchRoute(HttpServerRequest request) {
    return new Problem(
        NOT_FOUND,
        "There is no route %s. /api/v2/openapi.json lists those that exist."
            .formatted(Text.quoted(Strings.nullToEmpty(request.path()))));
  }
}
