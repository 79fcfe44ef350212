package dev.stackroll.http.core;

import static dev.stackroll.model.Problem.Code.FORBIDDEN;
import static dev.stackroll.model.Problem.Code.INVALID_BODY;
import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;
import static dev.stackroll.model.Problem.Code.NOT_FOUND;
import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static dev.stackroll.model.Problem.Code.UNAUTHENTICATED;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.RateLimitExceeded;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where a failure becomes a status and an RFC 9457 body. */
public record ProblemReplies(MeterRegistry meters) {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemReplies.class);
  private static final String RETRY_AFTER_SECONDS = "5";

  /** A path can be tens of kilobytes long, and its start is enough to know it by. */
  private static final int MAX_INSTANCE_LENGTH = 500;

  @Schema(name = "Problem")
  public record ProblemJson(
      @Property("urn:stackroll:problem: and the code.") String type,
      @Property("The cause and the mend.") String title,
      int status,
      @Property("The method and path.") String instance,
      @Property(
              as = Problem.Code.class,
              choices = "method_not_allowed, upload_timeout, rate_limited, internal_error")
          String code,
      @Property("Where in the text the fault is, from 0.") @Nullable Integer position,
      @Property("On a 422, the messages by field.") @Nullable Map<String, List<String>> errors) {}

  /** If there is a {@code reasonHeader}, the cause is repeated in the header of that name. */
  public Reply<?> of(HttpServerRequest request, Throwable failure, @Nullable String reasonHeader) {
    // The query stays out, since it may hold a key.
    String instance = request.method() + " " + Strings.nullToEmpty(request.path());
    Reply<?> reply = reply(Text.truncate(instance, MAX_INSTANCE_LENGTH), failure);
    return reasonHeader == null || reply.status() == 500
        ? reply
        : reply.withMessageInHeader(reasonHeader, String.valueOf(failure.getMessage()));
  }

  /** Answers a request whose method and path are unknown. */
  public Reply<?> ofUnreadable(Refusal refusal) {
    return reply("(unreadable request)", refusal);
  }

  private Reply<?> reply(String instance, Throwable failure) {
    // An edit is read under its lock, and a transaction takes a Refusal for the store's failure.
    if (failure instanceof Problem && failure.getCause() instanceof Refusal refusal) {
      return reply(instance, refusal);
    }
    Optional<String> code = Refusal.codeOf(failure);
    if (code.isEmpty()) {
      LOG.error("{} failed", instance, failure);
      String message = "Stackroll met a bug. Its log holds the details.";
      return reply(instance, new Refusal(500, "internal_error", message));
    }
    meters.counter("stackroll.http.problems", "code", code.get()).increment();
    ProblemJson body = body(code.get(), instance, failure);
    Reply<?> reply = Reply.ofBytes("application/problem+json", ApiJson.bytes(body));
    return withAdvice(reply.withStatus(body.status()), failure);
  }

  private static ProblemJson body(String code, String instance, Throwable failure) {
    int status = status(failure);
    String title = Text.storable(String.valueOf(failure.getMessage()));
    String field = failure instanceof Refusal refusal ? refusal.field() : null;
    return new ProblemJson(
        "urn:stackroll:problem:" + code,
        title,
        status,
        instance,
        code,
        failure instanceof Problem problem ? problem.position() : null,
        status == 422 ? Map.of(requireNonNullElse(field, "body"), List.of(title)) : null);
  }

  /** Adds the headers that tell a client how, or when, to try again. */
  private static Reply<?> withAdvice(Reply<?> reply, Throwable failure) {
    if (failure instanceof RateLimitExceeded limited) {
      // Exceptionless's Java client takes any reply with X-RateLimit-Remaining for a 429.
      return reply
          .withHeader("Retry-After", Long.toString(limited.waitSeconds()))
          .withHeader("X-Sentry-Rate-Limits", limited.waitSeconds() + "::key")
          .withHeader("X-RateLimit-Limit", Long.toString(limited.perMinute()))
          .withHeader("X-RateLimit-Remaining", "0");
    }
    if (failure instanceof SignInAttempts.TooManyAttempts throttled) {
      return reply.withHeader("Retry-After", Long.toString(throttled.waitSeconds()));
    }
    return switch (reply.status()) {
      case 401 -> reply.withHeader("WWW-Authenticate", "Bearer");
      case 429, 503 -> reply.withHeader("Retry-After", RETRY_AFTER_SECONDS);
      default -> reply;
    };
  }

  private static int status(Throwable failure) {
    if (!(failure instanceof Problem problem)) {
      // The only other failure that has a code is the limit on attempts to sign in.
      return failure instanceof Refusal refusal ? refusal.status() : 429;
    }
    return switch (problem.code()) {
      case INVALID_REQUEST, INVALID_BODY, INVALID_FILTER, INVALID_TIME -> 400;
      case MALFORMED_CURSOR, CONFLICTING_CURSORS, MISMATCHED_CURSOR -> 400;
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
