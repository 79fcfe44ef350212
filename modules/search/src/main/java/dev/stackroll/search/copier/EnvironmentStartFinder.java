package dev.stackroll.search.copier;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.rollup.writer.DueEnvironmentStarts;
import dev.stackroll.rollup.writer.DueEnvironmentStarts.DueStack;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.Terms;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds in raw events how the stacks of an earlier release began in each environment. */
record EnvironmentStartFinder(Elasticsearch elasticsearch, DueEnvironmentStarts due) {
  private static final int STACKS_PER_RUN = 200;
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);
  private static final String SEPARATOR = String.valueOf(Terms.VALUE_SEPARATOR);

  /** Does a bounded part of what is due, and tells whether there was any. */
  Future<Boolean> findSome() {
    return due.some(STACKS_PER_RUN)
        .compose(
            stacks -> stacks.isEmpty() ? Future.succeededFuture(false) : find(stacks).map(true));
  }

  private Future<Void> find(List<DueStack> stacks) {
    return elasticsearch
        .refresh(elasticsearch.names().events())
        .compose(refreshed -> completeInParts(stacks));
  }

  /** A full reply may lack rows of any of its stacks, so they are then asked for in halves. */
  private Future<Void> completeInParts(List<DueStack> stacks) {
    int half = stacks.size() / 2;
    return new EsqlRunner(elasticsearch, TIME_LIMIT)
        .run(byEnvironment(stacks))
        .compose(
            rows ->
                rows.size() < EsqlStatement.MAX_ROWS || half == 0
                    ? due.complete(stacks, startsIn(rows, stacks))
                    : completeInParts(stacks.subList(0, half))
                        .compose(first -> completeInParts(stacks.subList(half, stacks.size()))));
  }

  /** The least text that starts with a date is that of the earliest release. */
  private EsqlStatement byEnvironment(List<DueStack> stacks) {
    var statement =
        new EsqlStatement(
            elasticsearch.names().events(),
            Condition.oneOf(EventColumns.STACK, Lists.transform(stacks, DueStack::id)));
    String separator = statement.bind(SEPARATOR);
    return statement
        .pipe("EVAL release = MV_CONCAT(release, %s)", separator)
        .pipe("STATS total = SUM(count), earliest = MIN(date) BY stack_id, environment, release")
        .pipe("EVAL dated = CONCAT(TO_STRING(earliest), %s, release)", separator)
        .pipe(
            "STATS total = SUM(total), earliest = MIN(earliest), dated = MIN(dated) BY stack_id,"
                + " environment")
        .pipe("LIMIT %d", EsqlStatement.MAX_ROWS);
  }

  /**
   * Leaves out a stack of which some events are not in the rows. They may have expired or been
   * erased, or its own flood of environments may have filled the reply.
   */
  private static Map<String, List<EnvironmentStart>> startsIn(
      List<EsqlRow> rows, List<DueStack> stacks) {
    Map<String, List<EsqlRow>> byStack =
        rows.stream().collect(groupingBy(row -> row.text("stack_id")));
    Map<String, List<EnvironmentStart>> found = new HashMap<>();
    for (DueStack stack : stacks) {
      List<EsqlRow> own = byStack.getOrDefault(stack.id(), List.of());
      if (own.stream().mapToLong(row -> row.number("total")).sum() >= stack.total()
          && own.stream().anyMatch(row -> !row.date("earliest").isAfter(stack.firstOccurrence()))) {
        found.put(
            stack.id(),
            own.stream()
                .filter(row -> row.has("environment"))
                .map(EnvironmentStartFinder::startIn)
                .toList());
      }
    }
    return found;
  }

  private static EnvironmentStart startIn(EsqlRow row) {
    if (!row.has("dated")) {
      return new EnvironmentStart(row.text("environment"), row.number("earliest"), null, 0);
    }
    List<String> parts = Splitter.on(SEPARATOR).splitToList(row.text("dated"));
    // The index holds a release with and without padding, and the longer is the one that was sent.
    String release =
        Collections.max(parts.subList(1, parts.size()), Comparator.comparingInt(String::length));
    long releasedAt = Instant.parse(parts.get(0)).toEpochMilli();
    return new EnvironmentStart(
        row.text("environment"), row.number("earliest"), release, releasedAt);
  }
}
