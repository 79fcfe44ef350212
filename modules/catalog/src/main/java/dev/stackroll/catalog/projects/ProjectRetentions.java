package dev.stackroll.catalog.projects;

import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.RetentionCutoffs;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds what retention and deletion make a read hide. Nothing is cached, so a change holds for
 * every read after it.
 */
public final class ProjectRetentions {
  /** Projects with equal retention come as one row, and the rules of the first stand for all. */
  private static final String GROUPS =
      """
      SELECT deleted, array_agg(id ORDER BY id) AS ids,
             (array_agg(rules_version ORDER BY id))[1] AS first_version
      FROM projects JOIN analytics_rules ON project_id = id AND version = rules_version
      WHERE %s GROUP BY deleted, stacked_retention, time_zone, row_retention
      """;

  private static final String GROUPS_OF_ALL_PROJECTS = GROUPS.formatted("true");
  private static final String GROUPS_OF_SOME_PROJECTS = GROUPS.formatted("id = ANY($1)");

  /** Says from when the projects keep their events with a stack, and their stacks' rollup rows. */
  public record KeptData(RetentionCutoffs events, StackBucketRetention rows) {}

  private record Group(boolean deleted, List<Long> ids, int firstVersion) {
    static Group read(Row row) {
      return new Group(
          row.getBoolean("deleted"),
          List.of(row.getArrayOfLongs("ids")),
          row.getInteger("first_version"));
    }

    AnalyticsRulesStore.VersionKey rulesKey() {
      return new AnalyticsRulesStore.VersionKey(ids.get(0), firstVersion);
    }
  }

  private final Database database;
  private final AnalyticsRulesStore rules;

  public ProjectRetentions(Database database) {
    this.database = database;
    rules = new AnalyticsRulesStore(database);
  }

  public Future<KeptData> of(ProjectScope scope, Instant now) {
    List<Long> ids = scope.projectIds();
    Future<List<Group>> found =
        ids == null
            ? database.query(GROUPS_OF_ALL_PROJECTS, Tuple.tuple(), Group::read)
            : database.query(
                GROUPS_OF_SOME_PROJECTS,
                ColumnArrays.of(ids).bigint(id -> id).tuple(),
                Group::read);
    return found.compose(groups -> combine(groups, now));
  }

  private Future<KeptData> combine(List<Group> groups, Instant now) {
    List<Long> deleted =
        groups.stream().filter(Group::deleted).flatMap(group -> group.ids().stream()).toList();
    Map<Instant, List<Long>> byCutoff = new HashMap<>();
    // The rules are read one after another, so that many groups cannot take the whole pool.
    Future<StackBucketRetention> kept = Future.succeededFuture(StackBucketRetention.OF_NO_PROJECT);
    for (Group group : groups) {
      if (!group.deleted()) {
        kept = kept.compose(ofEarlier -> addGroup(group, now, byCutoff).map(ofEarlier::and));
      }
    }
    return kept.map(rows -> new KeptData(RetentionCutoffs.of(byCutoff, deleted), rows));
  }

  private Future<StackBucketRetention> addGroup(
      Group group, Instant now, Map<Instant, List<Long>> byCutoff) {
    return rules
        .version(group.rulesKey())
        .map(
            found -> {
              Instant cutoff = found.retention().stacked().cutoff(now);
              byCutoff.computeIfAbsent(cutoff, first -> new ArrayList<>()).addAll(group.ids());
              return StackBucketRetention.of(found, now);
            });
  }
}
