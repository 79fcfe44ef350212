package dev.stackroll.api;

import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Optional;
import java.util.function.Function;

/** Builds the one answer for an id that names nothing, or nothing that the caller may see. */
public final class NotFound {
  private NotFound() {}

  public static Problem of(String kind, Object id) {
    return new Problem(
        NOT_FOUND,
        "No %s %s was found. It may have been deleted, or you may have no access to it."
            .formatted(kind, Text.quoted(id.toString())));
  }

  /** Unwraps the result of a look-up, as a step of a future's chain. */
  public static <T> Function<Optional<T>, T> ifEmpty(String kind, Object id) {
    return found -> found.orElseThrow(() -> of(kind, id));
  }
}
