package dev.stackroll.catalog;

import dev.stackroll.model.Stack;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads stored stacks. A deleted stack is never found. */
public final class Stacks {
  /** Of a row of {@code stacks}. A deleted project's stacks stay until its data is removed. */
  static final String LIVE =
      "NOT deleted AND NOT EXISTS (SELECT FROM projects WHERE projects.id = project_id AND"
          + " projects.deleted)";

  private final Database database;

  public Stacks(Database database) {
    this.database = database;
  }

  /** Those that exist, in the order asked for. */
  public Future<List<Stack>> find(List<String> ids) {
    return database
        .query(
            "SELECT " + StackRows.COLUMNS + " FROM stacks WHERE id = ANY($1) AND " + LIVE,
            Tuple.tuple().addArrayOfString(ids.toArray(String[]::new)),
            StackRows::read)
        .map(
            found -> {
              Map<String, Stack> byId =
                  found.stream().collect(Collectors.toMap(Stack::id, Function.identity()));
              return ids.stream().map(byId::get).filter(Objects::nonNull).toList();
            });
  }
}
