package dev.stackroll.analytics.rules;

import static dev.stackroll.analytics.rules.DefinitionShape.refusal;

import com.google.common.collect.Comparators;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupDefinition.Coverage;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The next version of a project's rules, while it is being changed. It decides from when each kind
 * of data may be called complete, and never claims a time that may lack events.
 */
public final class RulesDraft {
  /** Each definition adds up to four rows to the work of an event. A project starts with 25. */
  public static final int MAX_DEFINITIONS = 64;

  /** Every open session holds their values. */
  static final int MAX_SESSION_DIMENSIONS = 8;

  /** This is a century. To keep data for ever, a rule has no number of days at all. */
  public static final int MAX_RETENTION_DAYS = 36_500;

  /** Whoever drops a rollup does not want the server to build it again. */
  private static final Duration PAUSE_AFTER_DROP = Duration.ofDays(90);

  /** Events are accepted under the old rules until the change commits, which takes far less. */
  private static final Duration COMMIT_MARGIN = Duration.ofMinutes(1);

  private final AnalyticsRules before;
  private final boolean hasEvents;
  private final Instant now;
  private final Instant lastArrivalUnderOldRules;
  private final Map<Integer, RollupDefinition> definitions = new TreeMap<>();
  private final Map<Integer, Long> expectedBytes = new TreeMap<>();
  private final Map<List<String>, Instant> pauses = new HashMap<>();
  private ZoneId zone;
  private Duration sessionTimeout;
  private List<String> sessionDimensions;
  private Retention retention;
  private int nextDefinitionId;

  RulesDraft(AnalyticsRules before, boolean hasEvents, Instant now) {
    this.before = before;
    this.hasEvents = hasEvents;
    this.now = now.truncatedTo(ChronoUnit.MILLIS);
    lastArrivalUnderOldRules = now.plus(COMMIT_MARGIN).truncatedTo(ChronoUnit.SECONDS);
    before.definitions().forEach(this::put);
    zone = before.zone();
    sessionTimeout = before.sessionTimeout();
    sessionDimensions = before.sessionDimensions();
    retention = before.retention();
    nextDefinitionId = before.nextDefinitionId();
  }

  public AnalyticsRules before() {
    return before;
  }

  public boolean hasEvents() {
    return hasEvents;
  }

  public void setZone(ZoneId other) {
    if (hasEvents && !other.equals(zone)) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "The project has events, so its days stay those of %s. Give a query its own time zone, or create another project."
              .formatted(zone.getId()));
    }
    zone = other;
  }

  /** The timeout must not exceed {@link AnalyticsRules#MAX_SESSION_TIMEOUT}. */
  public void setSessionTimeout(Duration timeout) {
    sessionTimeout = timeout;
  }

  public void setSessionDimensions(List<String> names) {
    for (String name : names) {
      if (!DefinitionShape.isCustomDimension(name)) {
        throw refusal(
            "%s is no custom dimension. Write a session dimension as dimensions.NAME.",
            Text.quoted(name));
      }
      if (name.equals(EventCurrency.DIMENSION) && !sessionDimensions.contains(name)) {
        throw refusal(
            "%s cannot be a session dimension, since each amount must keep its own currency. Send the session's under another name.",
            name);
      }
    }
    sessionDimensions = names.stream().map(Text::composed).distinct().sorted().toList();
    if (sessionDimensions.size() > MAX_SESSION_DIMENSIONS) {
      throw refusal(
          "A session has at most %d custom dimensions. Name fewer.", MAX_SESSION_DIMENSIONS);
    }
  }

  /**
   * 0 days keeps nothing, and null keeps all. The time that the old rule has let go is never called
   * complete again.
   */
  public void setRetention(RetainedData kind, @Nullable Integer days) {
    Retention old = retention;
    retention = kind.replace(old, new Retention.KeepRule(days, kind.in(old).since()));
    if (hasEvents && kind.isLengthened(old, retention)) {
      Instant since =
          kind.completeFrom(old, lastArrivalUnderOldRules, zone)
              .orElse(completeFromAfterNone(kind));
      retention = kind.replace(old, new Retention.KeepRule(days, since));
    }
  }

  /** Call this only for a kind of which nothing has expired under any earlier rule. */
  void markNothingExpired(RetainedData kind) {
    Integer days = kind.in(retention).days();
    retention = kind.replace(retention, new Retention.KeepRule(days, TimeRange.EARLIEST));
  }

  /**
   * Finds from when a kind of which nothing was kept will be complete. No sweep removes a raw event
   * before its date, but rows were never made for events that were dated ahead.
   */
  private Instant completeFromAfterNone(RetainedData kind) {
    return Comparators.max(kind.in(retention).since(), kind.isRaw() ? now : afterOldEvents());
  }

  public void addDefinition(DefinitionShape shape) {
    put(findOrCreate(shape).withStandalone(true));
  }

  /** The definition's indexes go with it. */
  public void dropDefinition(int id) {
    dropDefinition(id, PAUSE_AFTER_DROP);
  }

  /** No automatic rollup of the same dimensions is built during the pause. */
  public void dropDefinition(int id, Duration pause) {
    RollupDefinition dropped = definitions.remove(id);
    if (dropped != null) {
      pauses.put(dropped.dimensions(), now.plus(pause));
    }
  }

  /** It counts towards no limit of the project's own definitions, and never becomes one of them. */
  public void addAutomaticDefinition(DefinitionShape shape, long bytes) {
    RollupDefinition added = newDefinition(shape, true).withStandalone(true);
    expectedBytes.put(added.id(), bytes);
    put(added);
  }

  /** The dimension must be one of the shape's. */
  public void addIndex(DefinitionShape shape, String dimension) {
    if (shape.dimensions().size() < 2) {
      throw refusal(
          "An index needs another dimension to group by, besides the one that it is filtered by.");
    }
    RollupDefinition definition = findOrCreate(shape);
    put(
        definition.indexedBy(
            Stream.concat(definition.indexedBy().stream(), Stream.of(dimension)).toList()));
  }

  /** The definition stays if it was added by itself, or has another index. */
  public void dropIndex(int definitionId, String dimension) {
    definitions.computeIfPresent(
        definitionId,
        (id, definition) -> {
          List<String> others =
              definition.indexedBy().stream().filter(name -> !name.equals(dimension)).toList();
          return others.isEmpty() && !definition.standalone() ? null : definition.indexedBy(others);
        });
  }

  /**
   * Marks a definition's history as complete, once it has been rebuilt from the raw events since
   * these times. Events that have expired meanwhile may have gone unread, so their time is left
   * out.
   */
  void markBackfilled(int definitionId, Coverage readFrom) {
    Coverage kept = rawEventsCompleteFrom();
    Instant rawTracked = Comparators.max(readFrom.tracked(), kept.tracked());
    Instant rawStacked = Comparators.max(readFrom.stacked(), kept.stacked());
    Instant sessions = Coverage.sessionsCompleteFrom(rawTracked);
    RollupDefinition built = definitions.get(definitionId);
    if (built != null) {
      Instant tracked = Comparators.min(sessions, built.coverage().tracked());
      Instant stacked = Comparators.min(rawStacked, built.coverage().stacked());
      put(built.withCoverage(new Coverage(tracked, stacked)));
    }
  }

  /** Gives from when the raw events that were accepted before this change are complete. */
  Coverage rawEventsCompleteFrom() {
    return new Coverage(
        retention.tracked().completeFrom(lastArrivalUnderOldRules),
        retention.stacked().completeFrom(lastArrivalUnderOldRules));
  }

  /** Lists the kinds of stored data that the draft keeps for longer than before. */
  List<RetainedData> lengthenedKinds() {
    return Stream.of(RetainedData.values())
        .filter(kind -> hasEvents && kind.isLengthened(before.retention(), retention))
        .toList();
  }

  /** Lists the new definitions that have missed events. */
  List<Integer> definitionsToBackfill() {
    return definitions.keySet().stream()
        .filter(id -> hasEvents && before.definition(id).isEmpty())
        .toList();
  }

  List<Integer> droppedDefinitions() {
    return before.definitions().stream()
        .map(RollupDefinition::id)
        .filter(id -> !definitions.containsKey(id))
        .toList();
  }

  /** Gives the expected size of each new automatic definition, by its id. */
  Map<Integer, Long> expectedBytes() {
    return expectedBytes;
  }

  /** Gives until when no automatic rollup may be built, by the dimensions of each dropped one. */
  Map<List<String>, Instant> pauses() {
    return pauses;
  }

  /** Gives the very same rules if nothing has changed, and else their next version. */
  AnalyticsRules build() {
    return asVersion(before.version()).equals(before) ? before : asVersion(before.version() + 1);
  }

  private AnalyticsRules asVersion(int version) {
    return new AnalyticsRules(
        version,
        zone,
        sessionTimeout,
        sessionDimensions,
        retention,
        List.copyOf(definitions.values()),
        nextDefinitionId);
  }

  private RollupDefinition findOrCreate(DefinitionShape shape) {
    return definitions.values().stream()
        .filter(shape::describes)
        .findAny()
        .orElseGet(() -> newOwnDefinition(shape));
  }

  private RollupDefinition newOwnDefinition(DefinitionShape shape) {
    if (definitions.values().stream().filter(each -> !each.automatic()).count()
        >= MAX_DEFINITIONS) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "A project has at most %d rollups, counting those of its indexes. Drop one first."
              .formatted(MAX_DEFINITIONS));
    }
    return newDefinition(shape, false);
  }

  private RollupDefinition newDefinition(DefinitionShape shape, boolean automatic) {
    var coverage = hasEvents ? new Coverage(afterOldEvents(), afterOldEvents()) : Coverage.ALL;
    return new RollupDefinition(
        nextDefinitionId++,
        shape.dimensions(),
        shape.events(),
        List.of(),
        before.version() + 1,
        coverage,
        false,
        automatic);
  }

  /** No event that was accepted under the old rules is dated this late. */
  private Instant afterOldEvents() {
    return lastArrivalUnderOldRules.plus(Hit.MAX_AHEAD);
  }

  private void put(RollupDefinition definition) {
    definitions.put(definition.id(), definition);
  }
}
