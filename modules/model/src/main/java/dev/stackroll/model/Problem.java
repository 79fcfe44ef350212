package dev.stackroll.model;

import org.jspecify.annotations.Nullable;

/**
 * A failure that the caller can act on. Its message names the cause and the remedy, and is shown to
 * users as it is. Any other exception is a bug.
 */
public final class Problem extends RuntimeException {
  /** Says what went wrong. The lower-case name is public, as {@code code} in error replies. */
  public enum Code {
    INVALID_REQUEST,
    INVALID_BODY,
    INVALID_FILTER,
    INVALID_TIME,
    MALFORMED_CURSOR,
    CONFLICTING_CURSORS,
    MISMATCHED_CURSOR,
    /** The request is well formed, but a value in it is not allowed. */
    UNPROCESSABLE,
    UNAUTHENTICATED,
    FORBIDDEN,
    NOT_FOUND,
    CONFLICT,
    TOO_LARGE,
    UNSUPPORTED_MEDIA_TYPE,
    /** A bounded queue is full. Nothing was stored, and a retry is safe. */
    OVERLOADED,
    /** A store failed, or did not answer in time. */
    STORAGE_FAILURE,
    /** A start-up check failed. */
    MISCONFIGURED;

    public boolean isCodeOf(Throwable failure) {
      return failure instanceof Problem problem && problem.code() == this;
    }
  }

  private static final long serialVersionUID = 1L;

  private final Code code;
  private final @Nullable Integer position;

  public Problem(Code code, String message) {
    this(code, message, null, null);
  }

  public Problem(Code code, String message, Throwable cause) {
    this(code, message, cause, null);
  }

  /** The message must already name the position, as it does when it comes from another node. */
  public Problem(Code code, String message, @Nullable Throwable cause, @Nullable Integer position) {
    // There is no stack trace, because the message says it all and refusals must stay cheap.
    super(message, cause, false, false);
    this.code = code;
    this.position = position;
  }

  public static Problem invalidBody(String message) {
    return new Problem(Code.INVALID_BODY, message);
  }

  public static Problem invalidBody(String message, Throwable cause) {
    return new Problem(Code.INVALID_BODY, message, cause);
  }

  public static Problem misconfigured(String message) {
    return new Problem(Code.MISCONFIGURED, message);
  }

  public static Problem misconfigured(String message, Throwable cause) {
    return new Problem(Code.MISCONFIGURED, message, cause);
  }

  /** Reports a fault at a place in the user's text; {@code position} counts characters from 0. */
  public static Problem at(Code code, int position, String message) {
    return new Problem(code, "%s (at position %d)".formatted(message, position), null, position);
  }

  /** Gives the same problem, with a message that first names the text in which it lies. */
  public Problem within(String place) {
    return new Problem(code, "In %s: %s".formatted(place, getMessage()), getCause(), position);
  }

  public Code code() {
    return code;
  }

  public @Nullable Integer position() {
    return position;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
