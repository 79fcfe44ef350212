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

/** Has the engine write each event of some subjects as a line, and reads the line as a moment. */
final class MomentLines {
  /** The dimensions that a line holds. */
  final List<String> stored;

  private final List<Subject> subjects;
  private final List<String> shown;
  private final Timeline timeline;

  /** By the subject's place, what the engine cannot test exactly. */
  private final Map<Integer, Criterion> rechecks = new HashMap<>();

  /** The filter holds for every subject. */
  MomentLines(Criterion filter, List<Subject> subjects, List<String> shown, Timeline timeline) {
    this.subjects = subjects;
    this.shown = shown;
    this.timeline = timeline;
    for (int i = 0; i < subjects.size(); i++) {
      Criterion whole = filter.and(subjects.get(i).where());
      if (!whole.tests().allMatch(HitFilter::expresses)) {
        rechecks.put(i, whole);
      }
    }
    stored =
        DimensionNames.stored(
            Stream.concat(
                shown.stream(), rechecks.values().stream().flatMap(Criterion::dimensions)));
  }

  static Condition conditionOf(Subject subject) {
    Condition named =
        subject.event().equals(Journeys.ANY_TRACKED.event())
            ? Condition.not(Pass.named(Definition.ANY_STACKED))
            : Pass.named(subject.event());
    return Condition.all(named, subject.where().accept(new HitFilter(Pass.EVERY_EVENT, true)));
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

  Journeys.Moment read(Lines line) {
    long visitor = line.number();
    long session = line.number();
    long time = line.number();
    long position = line.number();
    long choices = line.number();
    List<@Nullable String> texts = new ArrayList<>(stored.size());
    stored.forEach(dimension -> texts.add(line.text()));
    Criterion.Lookup values =
        name ->
            DimensionNames.isStored(name)
                ? texts.get(stored.indexOf(name))
                : timeline.valueOf(name, Instant.ofEpochMilli(time));
    for (var recheck : rechecks.entrySet()) {
      if (!recheck.getValue().holds(values)) {
        choices &= ~(1L << recheck.getKey());
      }
    }
    List<@Nullable String> asked = new ArrayList<>(shown.size());
    shown.forEach(name -> asked.add(values.valueOf(name)));
    return new Journeys.Moment(visitor, session, time, position, choices, asked);
  }
}
