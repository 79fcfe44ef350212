package dev.stackroll.bus;

import com.google.common.collect.ImmutableMap;
import dev.stackroll.client.Addresses;
import dev.stackroll.http.Operation;

/** The addresses that are answered, and what answers each. */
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

  private Requests() {}
}
