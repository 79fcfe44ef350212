package dev.stackroll.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where a failure becomes a status and an RFC 9457 body. */
final class ProblemReplies {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemReplies.class);
  private static final String TYPE_PREFIX = "urn:stackroll:problem:";
  private static final String RETRY_AFTER_SECONDS = "5";

  /** A path can be tens of kilobytes long, and its start is enough to know it by. */
  private static final int MAX_INSTANCE_LENGTH = 500;

  private final MeterRegistry meters;

  ProblemReplies(MeterRegistry meters) {
    this.meters = meters;
  }

  /** With a {@code reasonHeader}, the cause is repeated in the header of that name. */
  Reply of(HttpServerRequest request, Throwable failure, @Nullable String reasonHeader) {
    // The query stays out, since it may hold a key.
    String instance = request.method() + " " + Strings.nullToEmpty(request.path());
    Reply reply = reply(Text.cut(instance, MAX_INSTANCE_LENGTH), failure);
    return reasonHeader == null || reply.status() == 500
        ? reply
        : reply.withHeader(reasonHeader, Reply.headerText(String.valueOf(failure.getMessage())));
  }

  /** For a request whose method and path are unknown. */
  Reply ofUnread(Refusal refusal) {
    return reply("(unreadable request)", refusal);
  }

  /** Empty for a bug. */
  static Optional<String> codeOf(Throwable failure) {
    if (failure instanceof Problem problem) {
      return Optional.of(Text.lower(problem.code().name()));
    }
    if (failure instanceof Refusal refusal) {
      return Optional.of(refusal.code());
    }
    return failure instanceof RateLimited || failure instanceof SignInAttempts.Throttled
        ? Optional.of("rate_limited")
        : Optional.empty();
  }

  private Reply reply(String instance, Throwable failure) {
    // An edit is read under its lock, and a transaction takes a Refusal for the store's failure.
    if (failure instanceof Problem && failure.getCause() instanceof Refusal refusal) {
      return reply(instance, refusal);
    }
    if (failure instanceof Problem problem) {
      ObjectNode body = body(status(problem.code()), problem, instance);
      if (problem.position() != null) {
        body.put("position", problem.position());
      }
      return finish(body, null);
    }
    if (failure instanceof Refusal refusal) {
      return finish(body(refusal.status(), refusal, instance), refusal.field());
    }
    if (failure instanceof RateLimited limited) {
      return limited.on(document(body(429, limited, instance)));
    }
    if (failure instanceof SignInAttempts.Throttled throttled) {
      return document(body(429, throttled, instance))
          .withHeader("Retry-After", Long.toString(throttled.waitSeconds()));
    }
    LOG.error("{} failed", instance, failure);
    return reply(
        instance,
        new Refusal(500, "internal_error", "Stackroll met a bug. Its log holds the details."));
  }

  private static ObjectNode body(int status, Throwable failure, String instance) {
    String code = codeOf(failure).orElseThrow();
    return Json.object()
        .put("type", TYPE_PREFIX + code)
        .put("title", Text.storable(String.valueOf(failure.getMessage())))
        .put("status", status)
        .put("instance", instance)
        .put("code", code);
  }

  private Reply finish(ObjectNode body, @Nullable String field) {
    int status = body.required("status").intValue();
    if (status == 422) {
      body.putObject("errors").putArray(requireNonNullElse(field, "body")).add(body.get("title"));
    }
    Reply reply = document(body);
    return switch (status) {
      case 401 -> reply.withHeader("WWW-Authenticate", "Bearer");
      case 429, 503 -> reply.withHeader("Retry-After", RETRY_AFTER_SECONDS);
      default -> reply;
    };
  }

  private Reply document(ObjectNode body) {
    meters.counter("stackroll.http.problems", "code", body.required("code").asText()).increment();
    return Reply.of(
        body.required("status").intValue(), "application/problem+json", Json.bytes(body));
  }

  private static int status(Problem.Code code) {
    return switch (code) {
      case INVALID_REQUEST,
          INVALID_BODY,
          INVALID_FILTER,
          INVALID_TIME,
          MALFORMED_CURSOR,
          CONFLICTING_CURSORS,
          MISMATCHED_CURSOR ->
          400;
      case UNAUTHENTICATED -> 401;
      case FORBIDDEN -> 403;
      case NOT_FOUND -> 404;
      case CONFLICT -> 409;
      case TOO_LARGE -> 413;
      case UNSUPPORTED_MEDIA_TYPE -> 415;
      case UNPROCESSABLE -> 422;
      case OVERLOADED -> 429;
      case STORAGE_FAILURE, MISCONFIGURED -> 503;
    };
  }
}
