package dev.stackroll.search.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import java.util.Optional;
import java.util.function.Predicate;

/** A reply with an error status. It is the cause of the storage failure that the caller gets. */
public final class ErrorReply extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_DESCRIPTION_LENGTH = 500;

  private final int status;
  private final String errorJson;

  ErrorReply(int status, JsonNode error) {
    super(describe(error), null, false, false);
    this.status = status;
    errorJson = error.toString();
  }

  /** The result is empty if the call failed in another way, such as by getting no reply. */
  public static Optional<ErrorReply> behind(Throwable failure) {
    return failure.getCause() instanceof ErrorReply reply ? Optional.of(reply) : Optional.empty();
  }

  public static boolean hasStatus(Throwable failure, int status) {
    return behind(failure).filter(reply -> reply.status == status).isPresent();
  }

  /** Looks for the text in the type and the reason of the error and of all its causes. */
  public static boolean mentions(Throwable failure, String text) {
    return behind(failure).filter(reply -> reply.errorJson.contains(text)).isPresent();
  }

  /** Gives false if the call failed in the expected way, and passes on any other failure. */
  public static Future<Boolean> succeededUnless(Future<?> call, Predicate<Throwable> expected) {
    return call.map(true)
        .recover(
            failure ->
                expected.test(failure)
                    ? Future.succeededFuture(false)
                    : Future.failedFuture(failure));
  }

  static String describe(JsonNode error) {
    if (!error.isObject()) {
      return Text.truncate(error.asText(), MAX_DESCRIPTION_LENGTH);
    }
    String own = error.path("type").asText() + ": " + error.path("reason").asText();
    String cause = error.has("caused_by") ? "; " + describe(error.get("caused_by")) : "";
    return Text.storable(Text.truncate(own + cause, MAX_DESCRIPTION_LENGTH));
  }

  public int status() {
    return status;
  }

  Problem asProblem() {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "Elasticsearch answered %d: %s".formatted(status, getMessage()),
        this);
  }
}
