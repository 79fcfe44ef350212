package dev.stackroll.client;

import io.vertx.core.eventbus.ReplyException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Why Stackroll refused a request. Each number is the HTTP status followed by two more digits. */
public enum FailureCode {
  INVALID_REQUEST(40000),
  INVALID_BODY(40001),
  INVALID_FILTER(40002),
  INVALID_TIME(40003),
  MALFORMED_CURSOR(40004),
  CONFLICTING_CURSORS(40005),
  MISMATCHED_CURSOR(40006),
  UNAUTHENTICATED(40100),
  FORBIDDEN(40300),
  NOT_FOUND(40400),
  UPLOAD_TIMEOUT(40800),
  CONFLICT(40900),
  TOO_LARGE(41300),
  UNSUPPORTED_MEDIA_TYPE(41500),
  UNPROCESSABLE(42200),
  OVERLOADED(42900),
  RATE_LIMITED(42901),
  INTERNAL_ERROR(50000),
  STORAGE_FAILURE(50300),
  MISCONFIGURED(50301);

  private final int number;

  FailureCode(int number) {
    this.number = number;
  }

  /** Gives nothing for a failure of the bus itself, such as a timeout or an unserved address. */
  public static Optional<FailureCode> of(Throwable failure) {
    return failure instanceof ReplyException reply
        ? Arrays.stream(values()).filter(code -> code.number == reply.failureCode()).findFirst()
        : Optional.empty();
  }

  /** This is the number that {@link ReplyException#failureCode} gives. */
  public int number() {
    return number;
  }

  /** This is HTTP's {@code code}. A failure's message starts with it and a colon. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
