package dev.stackroll.api;

import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a {@link Problem} cannot express, because it names a field of the request or has a
 * status of its own.
 */
public class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String code;
  private final @Nullable String field;

  public Refusal(int status, String code, String message) {
    this(status, code, message, null);
  }

  private Refusal(int status, String code, String message, @Nullable String field) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.field = field;
  }

  /** Refuses the value of a parameter, or of a field of the body. */
  public static Refusal ofField(String field, String message) {
    return new Refusal(422, Text.lower(Problem.Code.UNPROCESSABLE.name()), message, field);
  }

  /** Refuses a request whose URL or headers are wrong. It names no field, so a problem will do. */
  public static Problem invalidRequest(String message) {
    return new Problem(Problem.Code.INVALID_REQUEST, message);
  }

  public static Problem forbidden(String message) {
    return new Problem(Problem.Code.FORBIDDEN, message);
  }

  /** Refuses work for which there is no room just now. */
  public static Problem overloaded(String message) {
    return new Problem(Problem.Code.OVERLOADED, message);
  }

  /** Gives the code that callers see, whichever way they came in. It is empty for a bug. */
  public static Optional<String> codeOf(Throwable failure) {
    if (failure instanceof Problem problem) {
      return Optional.of(Text.lower(problem.code().name()));
    }
    if (failure instanceof SignInAttempts.TooManyAttempts) {
      return Optional.of("rate_limited");
    }
    return failure instanceof Refusal refusal ? Optional.of(refusal.code) : Optional.empty();
  }

  public int status() {
    return status;
  }

  public @Nullable String field() {
    return field;
  }
}
