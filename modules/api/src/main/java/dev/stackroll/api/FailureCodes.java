package dev.stackroll.api;

import dev.stackroll.api.access.RateLimitExceeded;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Optional;

/** Gives a failure the {@code code} that callers see, whichever way they came in. */
public final class FailureCodes {
  private FailureCodes() {}

  /** The result is empty if the failure is a bug. */
  public static Optional<String> of(Throwable failure) {
    if (failure instanceof Problem problem) {
      return Optional.of(Text.lower(problem.code().name()));
    }
    if (failure instanceof Refusal refusal) {
      return Optional.of(refusal.code());
    }
    return failure instanceof RateLimitExceeded || failure instanceof SignInAttempts.TooManyAttempts
        ? Optional.of("rate_limited")
        : Optional.empty();
  }
}
