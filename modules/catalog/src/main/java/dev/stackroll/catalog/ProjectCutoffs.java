package dev.stackroll.catalog;

import dev.stackroll.model.Cutoffs;
import dev.stackroll.model.Scope;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds what a read must hide. Nothing is cached, so a change holds for every read after it. */
public final class ProjectCutoffs {
  /** Projects that are alike come as one row, and the rules of the first stand for all. */
  private static final String GROUPS =
      """
      SELECT deleted, array_agg(id ORDER BY id) AS ids,
             (array_agg(rules_version ORDER BY id))[1] AS first_version
      FROM projects JOIN analytics_rules ON project_id = id AND version = rules_version
      WHERE %s GROUP BY deleted, stacked_retention, time_zone, row_retention
      """;

  private static final String OF_ALL = GROUPS.formatted("true");
  private static final String OF_SOME = GROUPS.formatted("id = ANY($1)");

  /** What is left of some projects' raw events with a stack, and of their stacks' rows. */
  public record Kept(Cutoffs events, RowsKept rows) {}

  private record Group(boolean deleted, List<Long> ids, int firstVersion) {
    static Group read(Row row) {
      return new Group(
          row.getBoolean("deleted"),
          List.of(row.getArrayOfLongs("ids")),
          row.getInteger("first_version"));
    }

    AnalyticsRules.Key rules() {
      return new AnalyticsRules.Key(ids.get(0), firstVersion);
    }
  }

  private final Database database;
  private final AnalyticsRules rules;

  public ProjectCutoffs(Database database) {
    this.database = database;
    rules = new AnalyticsRules(database);
  }

  public Future<Kept> of(Scope scope, Instant now) {
    List<Long> ids = scope.projectIds();
    Future<List<Group>> found =
        ids == null
            ? database.query(OF_ALL, Tuple.tuple(), Group::read)
            : database.query(OF_SOME, Columns.of(ids).bigint(id -> id).tuple(), Group::read);
    return found.compose(groups -> cutoffs(groups, now));
  }

  private Future<Kept> cutoffs(List<Group> groups, Instant now) {
    List<Long> deleted =
        groups.stream().filter(Group::deleted).flatMap(group -> group.ids().stream()).toList();
    Map<Instant, List<Long>> byCutoff = new HashMap<>();
    Future<RowsKept> kept = Future.succeededFuture(RowsKept.OF_NO_PROJECT);
    for (Group group : groups) {
      if (!group.deleted()) {
        kept =
            kept.compose(
                ofOthers ->
                    rules
                        .version(group.rules())
                        .map(
                            found -> {
                              byCutoff
                                  .computeIfAbsent(
                                      found.retention().stacked().cutoff(now),
                                      first -> new ArrayList<>())
                                  .addAll(group.ids());
                              return ofOthers.and(RowsKept.of(found, now));
                            }));
      }
    }
    return kept.map(rows -> new Kept(Cutoffs.of(byCutoff, deleted), rows));
  }
}
