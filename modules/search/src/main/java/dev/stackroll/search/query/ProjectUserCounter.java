package dev.stackroll.search.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.StackRollup;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/** Adds to each row of a page its project's users, if the query asks for them. */
final class ProjectUserCounter {
  private ProjectUserCounter() {}

  static Future<Page<StackRollup>> addTo(
      Future<Page<StackRollup>> page,
      Engine engine,
      Visible visible,
      ListQuery query,
      TimeRange range) {
    if (!query.extras().contains(ListQuery.Extra.PROJECT_USERS)) {
      return page;
    }
    List<Long> scope = query.selection().scope().projectIds();
    // One project can be counted while its page is being read. Of many, only the page's are.
    Future<Map<String, Long>> users =
        scope != null && scope.size() == 1
            ? StackFigureReader.usersOf(engine, visible, scope, range)
            : page.compose(
                read -> StackFigureReader.usersOf(engine, visible, projectsOf(read), range));
    return page.compose(
        read ->
            users.map(
                counts ->
                    read.withRows(read.rows().stream().map(row -> add(row, counts)).toList())));
  }

  private static List<Long> projectsOf(Page<StackRollup> page) {
    return page.rows().stream().map(row -> row.stack().projectId()).distinct().toList();
  }

  private static StackRollup add(StackRollup row, Map<String, Long> users) {
    return new StackRollup(
        row.stack(),
        row.total(),
        row.users(),
        row.firstOccurrence(),
        row.lastOccurrence(),
        users.getOrDefault(Long.toString(row.stack().projectId()), 0L));
  }
}
