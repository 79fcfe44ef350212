package dev.stackroll.analytics.query;

import dev.stackroll.model.analytics.Definition;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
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
final class MomentLines {
  final List<String> stored;

  private final List<Subject> subjects;
  private final List<String> askedDimensions;
  private final Timeline timeline;

  /** These filters, keyed by their subject's index, are too exact for Elasticsearch to test. */
  private final Map<Integer, Criterion> rechecks = new HashMap<>();

  MomentLines(
      Criterion filter, List<Subject> subjects, List<String> askedDimensions, Timeline timeline) {
    this.subjects = subjects;
    this.askedDimensions = askedDimensions;
    this.timeline = timeline;
    for (int i = 0; i < subjects.size(); i++) {
      Criterion combined = filter.and(subjects.get(i).where());
      if (!combined.tests().allMatch(HitFilter::expresses)) {
        rechecks.put(i, combined);
      }
    }
    stored =
        DimensionNames.stored(
            Stream.concat(
                askedDimensions.stream(),
                rechecks.values().stream().flatMap(Criterion::dimensions)));
  }

  static Condition conditionOf(Subject subject) {
    Condition named =
        subject.event().equals(Journeys.ANY_TRACKED.event())
            ? Condition.not(Pass.named(Definition.ANY_STACKED))
            : Pass.named(subject.event());
    return Condition.all(named, HitFilter.of(subject.where(), Pass.EVERY_EVENT));
  }

  Statement write(Statement statement) {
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
    for (String dimension : stored) {
      String column = "dimension" + fields.size();
      Pass.EVERY_EVENT.extract(statement, dimension, column);
      fields.add(column);
    }
    Lines.write(statement, fields, List.of());
    return statement.pipe("LIMIT 1");
  }

  JourneyEvent read(Lines line) {
    long visitor = line.number();
    long session = line.number();
    long time = line.number();
    long position = line.number();
    long choices = line.number();
    List<@Nullable String> texts = new ArrayList<>(stored.size());
    stored.forEach(dimension -> texts.add(line.text()));
    Criterion.Lookup values =
        timeline.withTimeDimensions(
            Instant.ofEpochMilli(time), name -> texts.get(stored.indexOf(name)));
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
