package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.bus.Notices.ChangedStack;
import java.util.LinkedHashMap;
import java.util.Map;

/** What has changed in one project since its last live message. */
final class ProjectChanges {
  /** Past this, a page does better to fetch its list again. */
  private static final int MAX_STACKS = 200;

  private final long projectId;
  private final Map<String, ChangedStack> stacks = new LinkedHashMap<>();
  private boolean moreStacks;
  private boolean analytics;

  ProjectChanges(long projectId) {
    this.projectId = projectId;
  }

  /** A stack's later state replaces its earlier one. */
  void add(ChangedStack stack) {
    if (stacks.size() < MAX_STACKS || stacks.containsKey(stack.id())) {
      stacks.put(stack.id(), stack);
    } else {
      moreStacks = true;
    }
  }

  void eventsCounted() {
    analytics = true;
  }

  String message() {
    ObjectNode json =
        Json.object().put("type", "changes").put("project_id", Long.toString(projectId));
    ArrayNode list = json.putArray("stacks");
    stacks.values().forEach(stack -> list.add(Views.change(stack)));
    return json.put("more_stacks", moreStacks).put("analytics", analytics).toString();
  }
}
