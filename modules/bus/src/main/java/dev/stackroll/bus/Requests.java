package dev.stackroll.bus;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.stackroll.client.Addresses;
import dev.stackroll.client.BusHeaders;
import dev.stackroll.http.Operation;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import org.jspecify.annotations.Nullable;

/** The addresses that are answered, what answers each, and the headers that they take. */
final class Requests {
  static final ImmutableMap<String, Operation> BY_ADDRESS =
      ImmutableMap.of(
          Addresses.SUBMIT, Operation.SUBMIT,
          Addresses.TRACK, Operation.TRACK,
          Addresses.FLUSH, Operation.FLUSH,
          Addresses.RANK_STACKS, Operation.RANK_STACKS,
          Addresses.STACK_STATS, Operation.STACK_STATS,
          Addresses.QUERY, Operation.QUERY,
          Addresses.LIST_PROJECTS, Operation.LIST_PROJECTS,
          Addresses.CREATE_PROJECT, Operation.CREATE_PROJECT,
          Addresses.ENSURE_PROJECT, Operation.ENSURE_PROJECT);

  private static final ImmutableMap<String, String> HEADER_BY_LETTERS =
      ImmutableMap.of(
          "project",
          BusHeaders.PROJECT_ID,
          "projectid",
          BusHeaders.PROJECT_ID,
          "idempotencykey",
          BusHeaders.IDEMPOTENCY_KEY);

  private Requests() {}

  /**
   * Whether the name is another spelling of one of ours. Other headers pass, since tracers add
   * their own.
   */
  static boolean isMisspelt(String header) {
    String meant = meant(header);
    return meant != null && !meant.equals(header);
  }

  /** Passed over, it would widen a read to every project, or let a retry count twice. */
  static Problem misspelt(String header) {
    return new Problem(
        Problem.Code.INVALID_REQUEST,
        "The header %s is unknown. Spell it %s.".formatted(Text.quoted(header), meant(header)));
  }

  private static @Nullable String meant(String header) {
    return HEADER_BY_LETTERS.get(CharMatcher.inRange('a', 'z').retainFrom(Text.lower(header)));
  }
}
