package dev.stackroll.bridge;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.ImmutableList;
import dev.stackroll.alerts.transitions.TransitionNotice;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.stacks.LiveStack;
import dev.stackroll.client.Addresses;
import dev.stackroll.messaging.Notices;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is published on one address about one project. The body is a record of its JSON. */
record PublicNotice(String address, long projectId, Object body) {
  static final ImmutableList<String> ADDRESSES =
      ImmutableList.of(
          Addresses.STACK_CREATED,
          Addresses.STACK_REGRESSED,
          Addresses.STACK_CHANGED,
          Addresses.FLUSHED);

  record Changed(@NumericId long projectId, @JsonUnwrapped LiveStack stack) {}

  record CreatedOrRegressed(
      @NumericId long projectId,
      String id,
      String title,
      String type,
      long totalOccurrences,
      Instant date,
      @Nullable String release) {}

  record Flushed(@NumericId long projectId) {}

  static PublicNotice of(Notices.ChangedStack stack) {
    var body = new Changed(stack.projectId(), LiveStack.of(stack));
    return new PublicNotice(Addresses.STACK_CHANGED, stack.projectId(), body);
  }

  static PublicNotice of(TransitionNotice.Transition stack) {
    var body =
        new CreatedOrRegressed(
            stack.projectId(),
            stack.stackId(),
            stack.title(),
            stack.type(),
            stack.total(),
            Instant.ofEpochMilli(stack.timeMillis()),
            stack.release());
    String address =
        switch (stack.kind()) {
          case CREATED -> Addresses.STACK_CREATED;
          case REGRESSED -> Addresses.STACK_REGRESSED;
        };
    return new PublicNotice(address, stack.projectId(), body);
  }

  static PublicNotice flushed(long projectId) {
    return new PublicNotice(Addresses.FLUSHED, projectId, new Flushed(projectId));
  }
}
