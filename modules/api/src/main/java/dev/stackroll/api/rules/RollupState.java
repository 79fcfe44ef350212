package dev.stackroll.api.rules;

import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the replies of a rollup definition and of a rollup index have in common. */
@Schema(name = "RollupState")
public record RollupState(
    String id,
    @Property(value = "None means all.", maxItems = 20) List<String> events,
    @Property("A failed build is retried by itself.") State state,
    @Property("Earlier times are read from raw events.") Coverage coverage,
    @Property("Left out once it is ready.") @Nullable Progress backfill) {
  public enum State {
    READY,
    BUILDING,
    FAILED
  }

  @Schema(optional = true)
  public record Coverage(Instant trackedFrom, Instant stackedFrom) {}

  @Schema(optional = true)
  public record Progress(
      Instant startedUtc,
      long eventsDone,
      @Nullable Long eventsTotal,
      @Property("Why the last attempt failed.") @Nullable String error) {}

  static RollupState of(
      String id, RollupDefinition definition, BackfillStore.RulesAndBackfills current) {
    var coverage = new Coverage(definition.coverage().tracked(), definition.coverage().stacked());
    BackfillProgress build = current.backfills().get(definition.id());
    if (build == null) {
      return new RollupState(id, definition.events(), State.READY, coverage, null);
    }
    State state = build.failure() == null ? State.BUILDING : State.FAILED;
    var progress =
        new Progress(build.startedAt(), build.eventsDone(), build.eventsTotal(), build.failure());
    return new RollupState(id, definition.events(), state, coverage, progress);
  }
}
