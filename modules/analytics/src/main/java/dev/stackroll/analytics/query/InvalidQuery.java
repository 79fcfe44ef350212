package dev.stackroll.analytics.query;

import com.google.errorprone.annotations.FormatMethod;
import dev.stackroll.model.Problem;
import java.util.Locale;

/** Makes the failure for a query that its caller must correct. */
public final class InvalidQuery {
  private InvalidQuery() {}

  @FormatMethod
  public static Problem invalid(String format, Object... arguments) {
    return new Problem(Problem.Code.INVALID_REQUEST, String.format(Locale.ROOT, format, arguments));
  }
}
