package dev.stackroll.bus;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.stackroll.alerts.Transitions;
import dev.stackroll.client.Addresses;
import dev.stackroll.http.Operations;
import dev.stackroll.model.Json;
import dev.stackroll.model.bus.Notices;
import java.time.Instant;

/** What is published on one address about one project. Nobody changes the body. */
record PublicNotice(String address, long projectId, ObjectNode body) {
  static final ImmutableList<String> ADDRESSES =
      ImmutableList.of(
          Addresses.STACK_CREATED,
          Addresses.STACK_REGRESSED,
          Addresses.STACK_CHANGED,
          Addresses.FLUSHED);

  static PublicNotice of(Notices.ChangedStack stack) {
    return new PublicNotice(
        Addresses.STACK_CHANGED,
        stack.projectId(),
        about(stack.projectId()).setAll(Operations.view(stack)));
  }

  static PublicNotice of(Transitions.Transition stack) {
    ObjectNode body =
        about(stack.projectId())
            .put("id", stack.stackId())
            .put("title", stack.title())
            .put("type", stack.type())
            .put("total_occurrences", stack.total())
            .put("date", Instant.ofEpochMilli(stack.timeMillis()).toString());
    String address =
        switch (stack.kind()) {
          case CREATED -> Addresses.STACK_CREATED;
          case REGRESSED -> Addresses.STACK_REGRESSED;
        };
    return new PublicNotice(
        address,
        stack.projectId(),
        stack.release() == null ? body : body.put("release", stack.release()));
  }

  static PublicNotice flushed(long projectId) {
    return new PublicNotice(Addresses.FLUSHED, projectId, about(projectId));
  }

  private static ObjectNode about(long projectId) {
    return Json.object().put("project_id", Long.toString(projectId));
  }
}
