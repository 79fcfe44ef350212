package dev.stackroll.search.schema;

import static dev.stackroll.search.schema.Column.Kind.BOOLEAN;
import static dev.stackroll.search.schema.Column.Kind.DATE;
import static dev.stackroll.search.schema.Column.Kind.EXACT;
import static dev.stackroll.search.schema.Column.Kind.LONG;
import static dev.stackroll.search.schema.Column.Kind.WHOLE;
import static dev.stackroll.search.schema.Column.Kind.WORDS;

import dev.stackroll.model.Stack;

/**
 * The columns of the stack lookup index. A joined column replaces an event column of the same name,
 * so every name here starts with {@code stack_}, and only the join key is shared.
 */
public final class StackColumns {
  public static final Table<Stack> TABLE = new Table<>(Column.Side.STACK);

  public static final Column ID = TABLE.one("stack_id", EXACT, Stack::id);
  public static final Column PROJECT =
      TABLE.one("stack_project_id", EXACT, stack -> Long.toString(stack.projectId()));

  /** This is false for a deleted stack, and missing after a join for one that is not copied yet. */
  public static final Column LIVE = TABLE.one("stack_live", BOOLEAN, stack -> !stack.deleted());

  public static final Column TYPE = TABLE.one("stack_type", WHOLE, Stack::type);
  public static final Column TITLE = TABLE.one("stack_title", WORDS, Stack::title);
  public static final Column SIGNATURE = TABLE.one("stack_signature", EXACT, Stack::signatureHash);
  public static final Column CREATED = TABLE.one("stack_created", DATE, Stack::createdAt);
  public static final Column UPDATED = TABLE.one("stack_updated", DATE, Stack::updatedAt);

  public static final Column STATUS =
      TABLE.one("stack_status", WHOLE, s -> s.triage().status().key());
  public static final Column FIXED_AT =
      TABLE.one("stack_fixed_at", DATE, s -> s.triage().fixedAt());
  public static final Column FIXED_IN =
      TABLE.one("stack_fixed_in", EXACT, s -> s.triage().fixedInRelease());
  public static final Column SNOOZED_UNTIL =
      TABLE.one("stack_snoozed_until", DATE, s -> s.triage().snoozedUntil());
  public static final Column CRITICAL =
      TABLE.one("stack_critical", BOOLEAN, s -> s.triage().critical());
  public static final Column LINKS =
      TABLE.many("stack_links", EXACT, (s, to) -> s.triage().links().forEach(to));

  public static final Column TOTAL = TABLE.one("stack_total", LONG, s -> s.counters().total());
  public static final Column FIRST_OCCURRENCE =
      TABLE.one("stack_first", DATE, s -> s.counters().firstOccurrence());
  public static final Column LAST_OCCURRENCE =
      TABLE.one("stack_last", DATE, s -> s.counters().lastOccurrence());
  public static final Column FIRST_RELEASE =
      TABLE.one("stack_first_release", EXACT, s -> s.counters().firstRelease());
  public static final Column LAST_RELEASE =
      TABLE.one("stack_last_release", EXACT, s -> s.counters().lastRelease());
  public static final Column TAGS =
      TABLE.many("stack_tags", WHOLE, (s, to) -> s.counters().tags().forEach(to));

  private StackColumns() {}
}
