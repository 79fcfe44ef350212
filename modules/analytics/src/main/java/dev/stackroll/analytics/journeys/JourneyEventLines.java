package dev.stackroll.analytics.journeys;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.raw.PackedLine;
import dev.stackroll.analytics.query.raw.RawEventFilter;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has Elasticsearch write each event of some subjects as a line, and reads the lines back. */
final class JourneyEventLines {
  final List<String> storedDimensions;

  private final List<MetricSubject> subjects;
  private final List<String> askedDimensions;
  private final Timeline timeline;

  /** These filters, keyed by their subject's index, are too exact for Elasticsearch to test. */
  private final Map<Integer, DimensionFilter> rechecks = new HashMap<>();

  JourneyEventLines(
      DimensionFilter filter,
      List<MetricSubject> subjects,
      List<String> askedDimensions,
      Timeline timeline) {
    this.subjects = subjects;
    this.askedDimensions = askedDimensions;
    this.timeline = timeline;
    for (int i = 0; i < subjects.size(); i++) {
      DimensionFilter combined = filter.and(subjects.get(i).where());
      if (!combined.tests().allMatch(RawEventFilter::canExpress)) {
        rechecks.put(i, combined);
      }
    }
    Stream<String> rechecked = rechecks.values().stream().flatMap(DimensionFilter::dimensions);
    storedDimensions = DimensionNames.stored(Stream.concat(askedDimensions.stream(), rechecked));
  }

  static Condition conditionOf(MetricSubject subject) {
    Condition named =
        subject.event().equals(JourneyScope.ANY_TRACKED.event())
            ? Condition.not(RawScan.documentsOf(RollupDefinition.ANY_STACKED))
            : RawScan.documentsOf(subject.event());
    return Condition.all(named, RawEventFilter.of(subject.where(), RawScan.EVERY_EVENT));
  }

  /** Says whether Elasticsearch by itself can tell which events match a choice. */
  boolean needsNoRecheck(int choice) {
    return !rechecks.containsKey(choice);
  }

  EsqlStatement write(EsqlStatement statement) {
    statement.pipe("EVAL choices = TO_LONG(0)");
    for (int i = 0; i < subjects.size(); i++) {
      String matches = statement.expression(conditionOf(subjects.get(i)));
      statement.pipe("EVAL choices = choices + TO_LONG(%s) * %s", matches, statement.bind(1L << i));
    }
    List<String> fields =
        new ArrayList<>(
            List.of(
                HitColumns.VISITOR.name(),
                HitColumns.SESSION.name(),
                "TO_LONG(%s)".formatted(EventColumns.DATE.name()),
                HitColumns.POSITION.name(),
                "choices"));
    for (String dimension : storedDimensions) {
      String column = "dimension" + fields.size();
      RawScan.EVERY_EVENT.extract(statement, dimension, column);
      fields.add(column);
    }
    PackedLine.write(statement, fields, List.of());
    return statement.pipe("LIMIT 1");
  }

  JourneyEvent read(PackedLine line) {
    long visitor = line.nextNumber();
    long session = line.nextNumber();
    long time = line.nextNumber();
    long position = line.nextNumber();
    long choices = line.nextNumber();
    List<@Nullable String> texts = new ArrayList<>(storedDimensions.size());
    storedDimensions.forEach(dimension -> texts.add(line.nextText()));
    DimensionFilter.Lookup values =
        name ->
            DimensionNames.isStored(name)
                ? texts.get(storedDimensions.indexOf(name))
                : timeline.timeDimension(name, Instant.ofEpochMilli(time));
    for (var recheck : rechecks.entrySet()) {
      if (!recheck.getValue().holds(values)) {
        choices &= ~(1L << recheck.getKey());
      }
    }
    List<@Nullable String> askedValues = new ArrayList<>(askedDimensions.size());
    askedDimensions.forEach(name -> askedValues.add(values.valueOf(name)));
    return new JourneyEvent(visitor, session, time, position, choices, askedValues);
  }
}
