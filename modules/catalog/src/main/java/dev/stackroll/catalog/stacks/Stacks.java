package dev.stackroll.catalog.stacks;

import com.google.common.collect.Maps;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.LoadedRows;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Reads stored stacks. A deleted stack is never found. */
public record Stacks(Database database) {
  /** This tests a row of {@code stacks}, which stays for a while after its project is deleted. */
  static final String LIVE =
      "NOT deleted AND NOT EXISTS (SELECT FROM projects WHERE projects.id = project_id AND"
          + " projects.deleted)";

  private static final String FIRST_PAGE =
      StackTableMapper.upToPageBytes(
          """
          SELECT %s, place FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, place)
          JOIN stacks USING (id) WHERE id = ANY($1) AND %s
          """
              .formatted(StackTableMapper.COLUMNS, LIVE),
          "place");

  /** Gives the stacks that exist, in the order of the ids, until they fill a page. */
  public Future<LoadedRows<Stack>> loadPage(List<String> ids) {
    return database
        .query(FIRST_PAGE, ColumnArrays.of(ids).text(id -> id).tuple(), row -> row)
        .map(rows -> toLoaded(rows, ids.size()));
  }

  private static LoadedRows<Stack> toLoaded(List<Row> rows, int idsAsked) {
    if (rows.isEmpty()) {
      return new LoadedRows<>(List.of(), idsAsked, 0);
    }
    Row last = rows.get(rows.size() - 1);
    int covered = Sql.isCutShort(rows) ? last.getInteger("place") : idsAsked;
    long bytes = last.getLong("bytes_so_far");
    List<Stack> stacks = rows.stream().map(StackTableMapper::read).toList();
    return new LoadedRows<>(stacks, covered, bytes);
  }

  /** Gives a small part of each stack that exists, while it holds only a page of whole ones. */
  public <T> Future<List<T>> loadParts(List<String> ids, Function<Stack, T> part) {
    return addParts(ids, part, new ArrayList<>());
  }

  private <T> Future<List<T>> addParts(List<String> ids, Function<Stack, T> part, List<T> parts) {
    if (ids.isEmpty()) {
      return Future.succeededFuture(parts);
    }
    return loadPage(ids.subList(0, Math.min(ids.size(), ListQuery.MAX_LIMIT)))
        .compose(
            loaded -> {
              loaded.rows().stream().map(part).forEach(parts::add);
              return addParts(ids.subList(loaded.idsCovered(), ids.size()), part, parts);
            });
  }

  /** Gives the stacks that exist, in the order of a few ids. */
  public Future<List<Stack>> find(List<String> ids) {
    String sql =
        "SELECT " + StackTableMapper.COLUMNS + " FROM stacks WHERE id = ANY($1) AND " + LIVE;
    return database
        .query(sql, ColumnArrays.of(ids).text(id -> id).tuple(), StackTableMapper::read)
        .map(found -> Maps.uniqueIndex(found, Stack::id))
        .map(byId -> ids.stream().map(byId::get).filter(Objects::nonNull).toList());
  }
}
