package dev.stackroll.api.rules;

import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.api.projects.ProjectOperations;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A project's rules. In a request, a field that is left out stays as it is. */
@Schema(name = "Rules", optional = true)
public record RulesBody(
    @Property(readOnly = true) @Nullable Integer version,
    @Property(value = "True from the first event on, even if it is removed.", readOnly = true)
        @Nullable Boolean hasEvents,
    @Property(value = "Fixed once the project has events.", min = 1, max = Hit.MAX_NAME_LENGTH)
        @Nullable String timeZone,
    @Property(min = 1, max = MAX_TIMEOUT_MINUTES) @Nullable Integer sessionTimeoutMinutes,
    @Property(value = "Each starts with `dimensions.`.", exact = true, maxItems = 8)
        @Nullable List<String> sessionDimensions,
    @Property(
            value = "0 keeps nothing, and null keeps all.",
            types = "integer, null",
            min = 0,
            max = RulesDraft.MAX_RETENTION_DAYS)
        @Nullable Map<RetainedData, @Nullable Integer> retentionDays,
    @Property(
            value = "From when each kind is complete, unless it is switched off.",
            readOnly = true)
        @Nullable Map<RetainedData, Instant> keptFrom) {
  /**
   * An annotation needs a constant, so a test holds this to {@link
   * AnalyticsRules#MAX_SESSION_TIMEOUT}.
   */
  static final int MAX_TIMEOUT_MINUTES = 240;

  static RulesBody of(AnalyticsRules rules, boolean hasEvents, Instant now) {
    Map<RetainedData, @Nullable Integer> days = new EnumMap<>(RetainedData.class);
    Map<RetainedData, Instant> keptFrom = new EnumMap<>(RetainedData.class);
    for (RetainedData kind : RetainedData.values()) {
      days.put(kind, kind.in(rules.retention()).days());
      kind.completeFrom(rules.retention(), now, rules.zone())
          .ifPresent(from -> keptFrom.put(kind, from));
    }
    int timeout = (int) rules.sessionTimeout().toMinutes();
    return new RulesBody(
        rules.version(),
        hasEvents,
        rules.zone().getId(),
        timeout,
        rules.sessionDimensions(),
        days,
        keptFrom);
  }

  /** The zone is read at once, so that a bad one is refused before the rules are locked. */
  Consumer<RulesDraft> changes() {
    Optional<ZoneId> zone = Optional.ofNullable(timeZone).map(ProjectOperations::timeZone);
    return draft -> {
      zone.ifPresent(draft::setZone);
      if (sessionTimeoutMinutes != null) {
        draft.setSessionTimeout(Duration.ofMinutes(sessionTimeoutMinutes));
      }
      if (sessionDimensions != null) {
        draft.setSessionDimensions(sessionDimensions);
      }
      if (retentionDays != null) {
        retentionDays.forEach(draft::setRetention);
      }
    };
  }
}
