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
  private final Database database;

  public Stacks(Database database) {
    this.database = database;
  }

  /** Those that exist, in the order asked for. */
  public Future<List<Stack>> find(List<String> ids) {
    return database
        .query(
            "SELECT " + StackRows.COLUMNS + " FROM stacks WHERE id = ANY($1) AND NOT deleted",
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
