package dev.stackroll.http.live;

import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.stacks.LiveStack;
import dev.stackroll.messaging.Notices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects what has changed in one project since its last live message. */
final class ProjectChanges {
  /** Past this many stacks, a page does better to fetch its list again. */
  static final int MAX_STACKS = 200;

  private final long projectId;
  private final Map<String, Notices.ChangedStack> stacks = new LinkedHashMap<>();
  private boolean moreStacks;
  private boolean eventsCounted;

  ProjectChanges(long projectId) {
    this.projectId = projectId;
  }

  /** A stack's later state replaces its earlier one. */
  void add(Notices.ChangedStack stack) {
    if (stacks.size() < MAX_STACKS || stacks.containsKey(stack.id())) {
      stacks.put(stack.id(), stack);
    } else {
      moreStacks = true;
    }
  }

  void eventsCounted() {
    eventsCounted = true;
  }

  String message() {
    List<LiveStack> changes = stacks.values().stream().map(LiveStack::of).toList();
    return ApiJson.text(
        new LiveMessage.Changes("changes", projectId, changes, moreStacks, eventsCounted));
  }
}
