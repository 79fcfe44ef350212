package dev.stackroll.http.live;

import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.stacks.LiveStack;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.List;

/** What the server sends on a live WebSocket. */
@Schema(name = "LiveMessage")
public sealed interface LiveMessage {
  /** Past this many stacks, a page does better to fetch its list again. */
  int MAX_STACKS = 200;

  @Schema(description = "The first message. Read now, since every later change is announced.")
  record Ready(@Property(choices = "ready") String type) implements LiveMessage {}

  @Schema(description = "Sent every 25 seconds.")
  record Ping(@Property(choices = "ping") String type) implements LiveMessage {}

  @Schema(
      name = "LiveChanges",
      description = "At most one a second for each project. Reads already show what it announces.")
  record Changes(
      @Property(choices = "changes") String type,
      @NumericId long projectId,
      @Property(maxItems = MAX_STACKS) List<LiveStack> stacks,
      @Property("More stacks changed than are listed.") boolean moreStacks,
      @Property("Tracked or stacked events of the project were counted.") boolean analytics)
      implements LiveMessage {}
}
