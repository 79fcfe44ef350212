package dev.stackroll.search.schema;

import static dev.stackroll.search.schema.Column.Kind.BOOLEAN;
import static dev.stackroll.search.schema.Column.Kind.CASELESS;
import static dev.stackroll.search.schema.Column.Kind.DATE;
import static dev.stackroll.search.schema.Column.Kind.EXACT;
import static dev.stackroll.search.schema.Column.Kind.LONG;
import static dev.stackroll.search.schema.Column.Kind.WORDS;

import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.model.Stack;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The columns of the stack lookup index. A joined column replaces an event column of the same name,
 * so every name here starts with {@code stack_}, and only the join key is shared.
 */
public final class StackColumns {
  public static final ColumnTable<Stack> TABLE = new ColumnTable<>(Column.Side.STACK);

  public static final Column ID = TABLE.addColumn("stack_id", EXACT, Stack::id);
  public static final Column PROJECT =
      TABLE.addColumn("stack_project_id", EXACT, stack -> Long.toString(stack.projectId()));

  /** This is false for a deleted stack, and missing after a join for one that is not copied yet. */
  public static final Column LIVE =
      TABLE.addColumn("stack_live", BOOLEAN, stack -> !stack.deleted());

  public static final Column TYPE = TABLE.addColumn("stack_type", CASELESS, Stack::type);
  public static final Column TITLE = TABLE.addColumn("stack_title", WORDS, Stack::title);
  public static final Column SIGNATURE =
      TABLE.addColumn("stack_signature", EXACT, Stack::signatureHash);
  public static final Column CREATED = TABLE.addColumn("stack_created", DATE, Stack::createdAt);
  public static final Column UPDATED = TABLE.addColumn("stack_updated", DATE, Stack::updatedAt);

  public static final Column STATUS =
      TABLE.addColumn("stack_status", CASELESS, s -> s.triage().status().key());
  public static final Column FIXED_AT =
      TABLE.addColumn("stack_fixed_at", DATE, s -> s.triage().fixedAt());
  public static final Column FIXED_IN =
      TABLE.addReleaseColumn("stack_fixed_in", s -> s.triage().fixedInRelease());
  public static final Column SNOOZED_UNTIL =
      TABLE.addColumn("stack_snoozed_until", DATE, s -> s.triage().snoozedUntil());
  public static final Column CRITICAL =
      TABLE.addColumn("stack_critical", BOOLEAN, s -> s.triage().critical());
  public static final Column LINKS =
      TABLE.addRepeatedColumn("stack_links", EXACT, (s, to) -> s.triage().links().forEach(to));

  public static final Column TOTAL =
      TABLE.addColumn("stack_total", LONG, s -> s.counters().total());
  public static final Column FIRST_OCCURRENCE =
      TABLE.addColumn("stack_first", DATE, s -> s.counters().firstOccurrence());
  public static final Column LAST_OCCURRENCE =
      TABLE.addColumn("stack_last", DATE, s -> s.counters().lastOccurrence());
  public static final Column FIRST_RELEASE =
      TABLE.addReleaseColumn("stack_first_release", s -> s.counters().firstRelease());
  public static final Column LAST_RELEASE =
      TABLE.addReleaseColumn("stack_last_release", s -> s.counters().lastRelease());
  public static final Column TAGS =
      TABLE.addRepeatedColumn("stack_tags", CASELESS, (s, to) -> s.counters().tags().forEach(to));

  /** This column and the next hold {@link DataTerms} whose keys are the environments. */
  public static final Column FIRST_BY_ENVIRONMENT =
      byEnvironment(
          "stack_first_by_environment",
          start -> Stream.of(DataTerms.dateTerm(start.environment(), start.firstOccurrence())));

  public static final Column FIRST_RELEASE_BY_ENVIRONMENT =
      byEnvironment(
          "stack_first_release_by_environment",
          start ->
              Stream.ofNullable(start.firstRelease())
                  .flatMap(Terms::spellingsOfRelease)
                  .map(FIRST_RELEASE::normalise)
                  .map(release -> DataTerms.textPrefix(start.environment()) + release));

  private StackColumns() {}

  private static Column byEnvironment(
      String name, Function<EnvironmentStart, Stream<String>> terms) {
    return TABLE.addRepeatedColumn(
        name,
        Column.Kind.DATA,
        (stack, to) -> stack.counters().environmentStarts().stream().flatMap(terms).forEach(to));
  }
}
