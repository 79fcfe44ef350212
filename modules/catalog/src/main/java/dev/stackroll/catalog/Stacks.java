package dev.stackroll.catalog;

import com.google.common.collect.Maps;
import dev.stackroll.model.Stack;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;

/** Reads stored stacks. A deleted stack is never found. */
public final class Stacks {
  /**
   * This tests a row of {@code stacks}. A deleted project's stacks stay until its data is removed.
   */
  static final String LIVE =
      "NOT deleted AND NOT EXISTS (SELECT FROM projects WHERE projects.id = project_id AND"
          + " projects.deleted)";

  private final Database database;

  public Stacks(Database database) {
    this.database = database;
  }

  /** Gives the stacks that exist, in the order of the ids. */
  public Future<List<Stack>> find(List<String> ids) {
    String sql = "SELECT " + StackRows.COLUMNS + " FROM stacks WHERE id = ANY($1) AND " + LIVE;
    return database
        .query(sql, Columns.of(ids).text(id -> id).tuple(), StackRows::read)
        .map(found -> Maps.uniqueIndex(found, Stack::id))
        .map(byId -> ids.stream().map(byId::get).filter(Objects::nonNull).toList());
  }
}
