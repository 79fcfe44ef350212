package dev.stackroll.search.query.selection;

import co.elastic.clients.elasticsearch._types.aggregations.StringTermsAggregate;
import co.elastic.clients.elasticsearch._types.aggregations.TermsAggregationExecutionHint;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import com.google.common.collect.Lists;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.condition.SideParts;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Turns a filter's tests of stack fields into tests of the events' stack ids, which Lucene can make
 * before any join. Each part becomes the ids that pass it or those that fail it, whichever are
 * fewer. Only the join can still hide a stack that is deleted or not yet copied.
 */
public record StackFilterResolver(EsqlRunner esql, EventSelection events) {
  /** A filter that would need more ids in all is left to the join. */
  private static final int MAX_IDS = 10_000;

  /** Each part takes a search of its own. */
  private static final int MAX_PARTS = 3;

  private static final SideParts STACK_PARTS = new SideParts(Column.Side.STACK);
  private static final String IDS = "ids";

  /** The stacks that pass a part, or else those that fail it. */
  private record Minority(Condition part, boolean passes, long stacks) {}

  /** Gives the same events with no filter after the join, or else the selection as it is. */
  public Future<EventSelection> resolve() {
    Condition filter = events.filterAfterJoin();
    List<Condition> parts = STACK_PARTS.in(filter);
    if (parts.isEmpty()
        || parts.size() > MAX_PARTS
        || !QueryDsl.isShallowEnough(new Condition.Not(filter))) {
      return Future.succeededFuture(events);
    }
    return findMinorities(parts)
        .compose(
            minorities ->
                minorities.stream().mapToLong(Minority::stacks).sum() > MAX_IDS
                    ? Future.succeededFuture(events)
                    : replaceByIds(parts, minorities));
  }

  /** Under a mixed filter, the join would leave Lucene's part of the work to be done row by row. */
  public Future<EventSelection> resolveIfMixed() {
    return events.hasMixedFilter() ? resolve() : Future.succeededFuture(events);
  }

  private Future<List<Minority>> findMinorities(List<Condition> parts) {
    return esql.search(
            search -> {
              for (int i = 0; i < parts.size(); i++) {
                Condition part = parts.get(i);
                search.aggregations("part" + i, stacks -> stacks.filter(QueryDsl.of(part)));
              }
              return stacksWith(Condition.always(), search);
            })
        .map(
            counts ->
                IntStream.range(0, parts.size())
                    .mapToObj(
                        i ->
                            minorityOf(
                                parts.get(i),
                                Searches.aggregateOf(counts, "part" + i).filter().docCount(),
                                Searches.totalOf(counts)))
                    .toList());
  }

  private static Minority minorityOf(Condition part, long passing, long all) {
    long failing = all - passing;
    return new Minority(part, passing <= failing, Math.min(passing, failing));
  }

  private Future<EventSelection> replaceByIds(List<Condition> parts, List<Minority> minorities) {
    List<Future<Optional<Condition>>> searches = minorities.stream().map(this::testOfIds).toList();
    return Future.all(searches)
        .map(
            done -> {
              List<Optional<Condition>> tests = Lists.transform(searches, Future::result);
              return tests.contains(Optional.<Condition>empty())
                  ? events
                  : events.withAllBeforeJoin(
                      STACK_PARTS.replace(
                          events.filterAfterJoin(),
                          part -> tests.get(parts.indexOf(part)).orElseThrow()));
            });
  }

  /** Gives nothing if the stacks have become too many since they were counted. */
  private Future<Optional<Condition>> testOfIds(Minority minority) {
    Condition theirs = minority.passes() ? minority.part() : Condition.not(minority.part());
    Future<Optional<List<String>>> ids =
        minority.stacks() == 0 ? Future.succeededFuture(Optional.of(List.of())) : listIds(theirs);
    return ids.map(
        listed ->
            listed
                .map(all -> Condition.oneOf(EventColumns.STACK, all))
                .map(test -> minority.passes() ? test : Condition.not(test)));
  }

  /** A map needs no table of all the index's ids, which each refresh would make stale. */
  private Future<Optional<List<String>>> listIds(Condition condition) {
    return esql.search(
            search ->
                stacksWith(condition, search)
                    .aggregations(
                        IDS,
                        ids ->
                            ids.terms(
                                terms ->
                                    terms
                                        .field(StackColumns.ID.name())
                                        .size(MAX_IDS)
                                        .executionHint(TermsAggregationExecutionHint.Map))))
        .map(
            found ->
                Searches.totalOf(found) > MAX_IDS
                    ? Optional.empty()
                    : Optional.of(keysOf(Searches.aggregateOf(found, IDS).sterms())));
  }

  private static List<String> keysOf(StringTermsAggregate terms) {
    return terms.buckets().array().stream().map(bucket -> bucket.key().stringValue()).toList();
  }

  private SearchRequest.Builder stacksWith(Condition condition, SearchRequest.Builder search) {
    return Searches.counting(
        search, esql.names().stacks(), Condition.all(events.possibleStacks(), condition));
  }
}
