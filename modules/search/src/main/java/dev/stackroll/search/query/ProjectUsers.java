package dev.stackroll.search.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.StackRollup;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds to each row of a page its project's users, if the query asks for them. */
final class ProjectUsers {
  private ProjectUsers() {}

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
            ? Figures.usersOf(engine, visible, scope, range)
            : page.compose(read -> Figures.usersOf(engine, visible, projectsOf(read), range));
    return page.compose(read -> users.map(counts -> add(read, counts)));
  }

  private static Page<StackRollup> add(Page<StackRollup> page, Map<String, Long> counted) {
    // A stack's count may be the newer, or the higher estimate, and its users are its project's
    // too.
    Map<String, Long> users = new HashMap<>(counted);
    page.rows().forEach(row -> users.merge(projectOf(row), row.users(), Math::max));
    return page.withRows(page.rows().stream().map(row -> add(row, users)).toList());
  }

  private static String projectOf(StackRollup row) {
    return Long.toString(row.stack().projectId());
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
        users.get(projectOf(row)));
  }
}
