package dev.stackroll.http;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import org.jspecify.annotations.Nullable;

/** A failure that only HTTP can express. Any other is a {@link Problem}. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String code;
  private final @Nullable String field;

  Refusal(int status, String code, String message) {
    this(status, code, message, null);
  }

  private Refusal(int status, String code, String message, @Nullable String field) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.field = field;
  }

  /** The value of a parameter, or of a field of the body, is not allowed. */
  static Refusal ofField(String field, String message) {
    return new Refusal(422, Text.lower(Problem.Code.UNPROCESSABLE.name()), message, field);
  }

  int status() {
    return status;
  }

  String code() {
    return code;
  }

  @Nullable String field() {
    return field;
  }
}
