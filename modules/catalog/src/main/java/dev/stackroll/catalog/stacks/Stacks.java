package dev.stackroll.catalog.stacks;

import com.google.common.collect.Maps;
import dev.stackroll.model.Stack;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;

/** Reads stored stacks. A deleted stack is never found. */
public record Stacks(Database database) {
  /** This tests a row of {@code stacks}, which stays for a while after its project is deleted. */
  static final String LIVE =
      "NOT deleted AND NOT EXISTS (SELECT FROM projects WHERE projects.id = project_id AND"
          + " projects.deleted)";

  /** Gives the stacks that exist, in the order of the ids. */
  public Future<List<Stack>> find(List<String> ids) {
    String sql =
        "SELECT " + StackTableMapper.COLUMNS + " FROM stacks WHERE id = ANY($1) AND " + LIVE;
    return database
        .query(sql, ColumnArrays.of(ids).text(id -> id).tuple(), StackTableMapper::read)
        .map(found -> Maps.uniqueIndex(found, Stack::id))
        .map(byId -> ids.stream().map(byId::get).filter(Objects::nonNull).toList());
  }
}
