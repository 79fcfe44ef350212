package dev.stackroll.analytics.rules;

import com.google.common.collect.Comparators;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.Rules;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The next version of a project's rules, while it is being changed. No change claims data that may
 * be incomplete.
 */
public final class RulesDraft {
  /** Each adds up to four rows to the work of an event. A project starts with 25. */
  public static final int MAX_DEFINITIONS = 64;

  /** Every open session holds their values. */
  static final int MAX_SESSION_DIMENSIONS = 8;

  /** A century. Null keeps data for ever. */
  public static final int MAX_RETENTION_DAYS = 36_500;

  /** Events are accepted under the old rules until the change commits, which takes far less. */
  private static final Duration COMMIT_MARGIN = Duration.ofMinutes(1);

  private final Rules before;
  private final boolean hasEvents;
  private final Instant now;
  private final Instant lastOldArrival;
  private final Map<Integer, Definition> definitions = new TreeMap<>();
  private ZoneId zone;
  private Duration sessionTimeout;
  private List<String> sessionDimensions;
  private Retention retention;
  private int nextDefinitionId;

  RulesDraft(Rules before, boolean hasEvents, Instant now) {
    this.before = before;
    this.hasEvents = hasEvents;
    this.now = now.truncatedTo(ChronoUnit.MILLIS);
    lastOldArrival = now.plus(COMMIT_MARGIN).truncatedTo(ChronoUnit.SECONDS);
    before.definitions().forEach(this::put);
    zone = before.zone();
    sessionTimeout = before.sessionTimeout();
    sessionDimensions = before.sessionDimensions();
    retention = before.retention();
    nextDefinitionId = before.nextDefinitionId();
  }

  /** The rules that it started from. */
  public Rules before() {
    return before;
  }

  public void setZone(ZoneId other) {
    if (hasEvents && !other.equals(zone)) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "The project has events, so its days stay those of %s. Give a query its own time_zone, or create another project."
              .formatted(zone.getId()));
    }
    zone = other;
  }

  /** At most {@link Rules#MAX_SESSION_TIMEOUT}. */
  public void setSessionTimeout(Duration timeout) {
    sessionTimeout = timeout;
  }

  public void setSessionDimensions(List<String> names) {
    for (String name : names) {
      if (!Shape.isCustomDimension(name)) {
        throw Shape.refusal(
            "%s is no custom dimension. Write a session dimension as dimensions.NAME."
                .formatted(Text.quoted(name)));
      }
    }
    sessionDimensions = names.stream().distinct().sorted().toList();
    if (sessionDimensions.size() > MAX_SESSION_DIMENSIONS) {
      throw Shape.refusal(
          "A session has at most %d custom dimensions. Name fewer."
              .formatted(MAX_SESSION_DIMENSIONS));
    }
  }

  /**
   * 0 days keeps nothing, and null keeps all. The time that the old rule has let go is never called
   * complete again.
   */
  public void setRetention(Kept kind, @Nullable Integer days) {
    Retention old = retention;
    retention = kind.replace(old, new Retention.Keep(days, kind.in(old).since()));
    if (hasEvents && kind.isLengthened(old, retention)) {
      Instant since = kind.wholeFrom(old, lastOldArrival, zone).orElse(wholeAfterNone(kind));
      retention = kind.replace(old, new Retention.Keep(days, since));
    }
  }

  /**
   * For a kind of which nothing was kept. No sweep removes a raw event before its date, but rows
   * were never made for events that were dated ahead.
   */
  private Instant wholeAfterNone(Kept kind) {
    boolean isRaw = kind == Kept.STACKED_EVENTS || kind == Kept.TRACKED_EVENTS;
    return Comparators.max(kind.in(retention).since(), isRaw ? now : afterOldEvents());
  }

  public void addDefinition(Shape shape) {
    put(define(shape).standing(true));
  }

  /** Its indexes go with it. */
  public void dropDefinition(int id) {
    definitions.remove(id);
  }

  /** The dimension is one of the shape's. */
  public void addIndex(Shape shape, String dimension) {
    if (shape.dimensions().size() < 2) {
      throw Shape.refusal(
          "An index needs another dimension in group_by. For one dimension alone, add a"
              + " definition.");
    }
    Definition joint = define(shape);
    put(joint.indexedBy(Stream.concat(joint.indexedBy().stream(), Stream.of(dimension)).toList()));
  }

  /** The definition stays if it was added by itself, or has another index. */
  public void dropIndex(int definitionId, String dimension) {
    definitions.computeIfPresent(
        definitionId,
        (id, joint) -> {
          List<String> others =
              joint.indexedBy().stream().filter(name -> !name.equals(dimension)).toList();
          return others.isEmpty() && !joint.standalone() ? null : joint.indexedBy(others);
        });
  }

  /**
   * Publishes a definition's history, which is rebuilt from raw events since these times. Those
   * that have expired meanwhile may have gone before they were read, so their time is left out.
   */
  void cover(int definitionId, Definition.Coverage readFrom) {
    var raw =
        new Definition.Coverage(
            Comparators.max(readFrom.tracked(), rawEvents().tracked()),
            Comparators.max(readFrom.stacked(), rawEvents().stacked()));
    // A session's sums can depend on late events, dated up to a timeout before its start.
    Instant sessions =
        raw.tracked().equals(TimeRange.EARLIEST)
            ? raw.tracked()
            : raw.tracked().plus(Rules.MAX_SESSION_TIMEOUT);
    definitions.computeIfPresent(
        definitionId,
        (id, built) ->
            built.covering(
                new Definition.Coverage(
                    Comparators.min(sessions, built.coverage().tracked()),
                    Comparators.min(raw.stacked(), built.coverage().stacked()))));
  }

  /** From when the raw events that were accepted before this change are complete. */
  Definition.Coverage rawEvents() {
    return new Definition.Coverage(
        retention.tracked().wholeFrom(lastOldArrival),
        retention.stacked().wholeFrom(lastOldArrival));
  }

  /** The rules as they were, if nothing has changed. */
  Rules build() {
    return numbered(before.version()).equals(before) ? before : numbered(before.version() + 1);
  }

  private Rules numbered(int version) {
    return new Rules(
        version,
        zone,
        sessionTimeout,
        sessionDimensions,
        retention,
        List.copyOf(definitions.values()),
        nextDefinitionId);
  }

  private Definition define(Shape shape) {
    return definitions.values().stream()
        .filter(shape::describes)
        .findAny()
        .orElseGet(() -> newDefinition(shape));
  }

  private Definition newDefinition(Shape shape) {
    if (definitions.size() >= MAX_DEFINITIONS) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "A project has at most %d definitions. Drop one first.".formatted(MAX_DEFINITIONS));
    }
    var coverage =
        hasEvents
            ? new Definition.Coverage(afterOldEvents(), afterOldEvents())
            : Definition.Coverage.ALL;
    return new Definition(
        nextDefinitionId++,
        shape.dimensions(),
        shape.events(),
        List.of(),
        before.version() + 1,
        coverage,
        false);
  }

  /** No event that was accepted under the old rules is dated this late. */
  private Instant afterOldEvents() {
    return lastOldArrival.plus(Hit.MAX_AHEAD);
  }

  private void put(Definition definition) {
    definitions.put(definition.id(), definition);
  }
}
