package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;

/** The answers for ids that name nothing, or nothing that the caller may see. */
final class Missing {
  private Missing() {}

  static Problem project(String id) {
    return of("project", id);
  }

  static Problem stack(String id) {
    return of("stack", id);
  }

  static Problem event(String id) {
    return of("event", id);
  }

  static Problem of(String kind, String id) {
    return new Problem(
        NOT_FOUND,
        "No %s %s was found. Check the id, and that your credential covers it."
            .formatted(kind, Text.quoted(id)));
  }
}
