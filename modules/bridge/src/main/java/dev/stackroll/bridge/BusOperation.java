package dev.stackroll.bridge;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.stackroll.api.access.Need;
import dev.stackroll.client.Addresses;
import java.util.List;

/** What a program can ask for on the event bus. Each has the access rule of its HTTP route. */
enum BusOperation {
  SUBMIT(Addresses.SUBMIT, Need.SUBMIT),
  TRACK(Addresses.TRACK, Need.SUBMIT_AS_SERVER),
  FLUSH(Addresses.FLUSH, Need.READ),
  RANK_STACKS(Addresses.RANK_STACKS, Need.READ),
  STACK_STATS(Addresses.STACK_STATS, Need.READ),
  QUERY(Addresses.QUERY, Need.READ),
  LIST_PROJECTS(Addresses.LIST_PROJECTS, Need.READ),
  CREATE_PROJECT(Addresses.CREATE_PROJECT, Need.ADMIN),
  ENSURE_PROJECT(Addresses.ENSURE_PROJECT, Need.ADMIN);

  static final ImmutableMap<String, BusOperation> BY_ADDRESS =
      Maps.uniqueIndex(List.of(values()), operation -> operation.address);

  private final String address;
  final Need need;

  BusOperation(String address, Need need) {
    this.address = address;
    this.need = need;
  }
}
