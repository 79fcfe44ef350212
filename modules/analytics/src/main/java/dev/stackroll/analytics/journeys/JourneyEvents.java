package dev.stackroll.analytics.journeys;

import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.raw.RangeSplitter;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Some raw events of a {@link JourneyScope}, as conditions that Elasticsearch can test.
 *
 * @param common holds for all of them
 * @param choices has a condition for each subject, of which an event meets at least one
 * @param members those whose events count, as far as the conditions do not tell
 */
record JourneyEvents(
    QueryContext context,
    String index,
    Condition common,
    List<Condition> choices,
    JourneyEventLines lines,
    SegmentMembers members) {

  /** Fewer events than this are read sooner than a further statement is answered. */
  private static final int MIN_EVENTS_WORTH_SKIPPING = 10_000;

  /** Naming a visitor and reading their events takes as long as reading so many events. */
  private static final int COST_OF_FOLLOWING = 5;

  JourneyEvents where(Condition further) {
    return new JourneyEvents(
        context, index, Condition.all(common, further), choices, lines, members);
  }

  JourneyEvents onlyTracked() {
    return new JourneyEvents(
        context, context.esql().names().hits(), common, choices, lines, members);
  }

  Condition all() {
    return Condition.all(common, Condition.any(choices));
  }

  Condition matching(int choice) {
    return Condition.all(common, choices.get(choice));
  }

  /** Says whether every document that {@link #matching} finds counts, with no test in Java. */
  boolean areFoundExactly(int choice) {
    return lines.needsNoRecheck(choice) && members.areEveryone();
  }

  /**
   * Says whether it is quicker to read only the visitors of some documents, and so to skip the
   * other visitors' share of some more.
   */
  Future<Boolean> areFewEnoughToFollow(Condition followed, Condition skipped) {
    Future<Long> few = RangeSplitter.count(context, index, followed);
    Future<Long> many = RangeSplitter.count(context, index, skipped);
    return Future.all(few, many)
        .map(both -> MIN_EVENTS_WORTH_SKIPPING + few.result() * COST_OF_FOLLOWING < many.result());
  }

  RangeSplitter inPortionsOf(int maxDocuments) {
    return new RangeSplitter(context, index, maxDocuments);
  }

  /** Runs a statement that starts with these documents. */
  Future<List<EsqlRow>> run(Condition documents, UnaryOperator<EsqlStatement> commands) {
    return context
        .budget()
        .compute(() -> commands.apply(new EsqlStatement(index, documents)))
        .compose(context.esql()::run);
  }
}
