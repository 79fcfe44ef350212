package dev.stackroll.search.query.stacks;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.rollup.coverage.TileSums;
import dev.stackroll.rollup.coverage.TileSums.Sum;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the distinct users of whole projects in a range, whatever the filter. */
record ProjectUserCounter(EsqlRunner esql, ReadScope readScope, TimeRange range) {
  /** Gives each row the users of its project, if the query asks for them. */
  Future<Page<StackWithFigures>> addTo(Future<Page<StackWithFigures>> page, ListQuery query) {
    if (!query.extras().contains(ListQuery.Extra.PROJECT_USERS)) {
      return page;
    }
    List<Long> scope = query.selection().scope().projectIds();
    // A single project is counted while the page is read. Of many, only the page's are counted.
    Future<Map<String, Long>> users =
        scope != null && scope.size() == 1
            ? countUsers(scope)
            : page.map(ProjectUserCounter::projectsOf).compose(this::countUsers);
    return page.compose(read -> users.map(counts -> withUsers(read, counts)));
  }

  private Future<Map<String, Long>> countUsers(List<Long> projectIds) {
    if (projectIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    var events = EventSelection.unfiltered(esql.names(), readScope.narrowedTo(projectIds), range);
    List<String> ids = projectIds.stream().map(String::valueOf).toList();
    return events
        .findRowCoverage()
        .compose(coverage -> sumRows(events.tiledWith(coverage.projectRows()), ids))
        .compose(
            sums ->
                sums.isPresent()
                    ? Future.succeededFuture(usersIn(sums.get()))
                    : countInRawEvents(events, ids));
  }

  /** The view is copied, because it would estimate a project's users again for each row. */
  private static Map<String, Long> usersIn(Map<String, Sum> sums) {
    return Map.copyOf(Maps.transformValues(sums, Sum::users));
  }

  private Future<Optional<Map<String, Sum>>> sumRows(EventSelection events, List<String> ids) {
    TileSums rows = readScope.sums();
    return new TiledSumReader(esql, EventColumns.PROJECT, ids.size())
        .read(events, tiles -> rows.ofProjects(ids, tiles, esql::requireTimeLeft));
  }

  private Future<Map<String, Long>> countInRawEvents(EventSelection events, List<String> ids) {
    EsqlStatement statement = events.fromCandidates();
    String project = EventColumns.PROJECT.name();
    String users = StackFigure.USERS.column();
    if (ids.size() == 1) {
      // Elasticsearch counts much faster without groups.
      statement
          .pipe("STATS %s", StackFigure.USERS.ofEvents())
          .pipe("EVAL %s = %s", project, statement.bind(ids.get(0)));
    } else {
      statement.pipe("STATS %s BY %s", StackFigure.USERS.ofEvents(), project);
    }
    return esql.run(statement.pipe("LIMIT %d", ids.size()))
        .map(rows -> rows.stream().collect(toMap(r -> r.text(project), r -> r.number(users))));
  }

  private static List<Long> projectsOf(Page<StackWithFigures> page) {
    return page.rows().stream().map(row -> row.stack().projectId()).distinct().toList();
  }

  private static Page<StackWithFigures> withUsers(
      Page<StackWithFigures> page, Map<String, Long> users) {
    return page.withRows(page.rows().stream().map(row -> withUsers(row, users)).toList());
  }

  private static StackWithFigures withUsers(StackWithFigures row, Map<String, Long> users) {
    long count = users.getOrDefault(Long.toString(row.stack().projectId()), 0L);
    return new StackWithFigures(
        row.stack(), row.total(), row.users(), row.firstOccurrence(), row.lastOccurrence(), count);
  }
}
