package dev.stackroll.catalog.projects;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.AnalyticsRulesJson;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;

/** Stores every version of each project's {@link AnalyticsRules}. Any verticle may use it. */
public final class AnalyticsRulesStore {
  /** This is far more versions than have events in the journal at once. */
  private static final int MAX_CACHED = 2_000;

  private static final String SELECT_VERSION =
      "SELECT rules FROM analytics_rules WHERE project_id = $1 AND version = $2";
  private static final String SELECT_CURRENT_VERSION =
      "SELECT rules_version FROM projects WHERE id = $1 AND NOT deleted";
  private static final String LOCK =
      "SELECT rules_version, has_events FROM projects WHERE id = $1 AND NOT deleted FOR NO KEY"
          + " UPDATE";
  private static final String STORE =
      """
      WITH stored AS (INSERT INTO analytics_rules (project_id, version, rules) VALUES ($1, $2, $3))
      UPDATE projects SET rules_version = $2, time_zone = $4 WHERE id = $1
      """;

  public record VersionKey(long projectId, int version) {}

  /** Neither the rules in force nor a lack of events can change until the transaction ends. */
  public record LockedRules(AnalyticsRules rules, boolean hasEvents) {}

  private final Database database;
  private final Cache<VersionKey, AnalyticsRules> versions =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).build();

  public AnalyticsRulesStore(Database database) {
    this.database = database;
  }

  /** Asks the database each time, so a change holds for every read after it. */
  public Future<AnalyticsRules> current(long projectId) {
    return database
        .queryFirst(
            SELECT_CURRENT_VERSION,
            Tuple.of(projectId),
            row -> new VersionKey(projectId, row.getInteger(0)))
        .map(found -> found.orElseThrow(() -> noSuchProject(projectId)))
        .compose(this::version);
  }

  public Future<Boolean> hasEvents(long projectId) {
    return database
        .count("SELECT FROM projects WHERE id = $1 AND has_events", Tuple.of(projectId))
        .map(rows -> rows > 0);
  }

  public Future<AnalyticsRules> version(VersionKey key) {
    AnalyticsRules cached = versions.getIfPresent(key);
    if (cached != null) {
      return Future.succeededFuture(cached);
    }
    return database
        .queryFirst(
            SELECT_VERSION, Tuple.of(key.projectId(), key.version()), AnalyticsRulesStore::read)
        .map(found -> found.orElseThrow(() -> noSuchProject(key.projectId())))
        .onSuccess(rules -> versions.put(key, rules));
  }

  /** Reads in two statements, since a join would not see a version that the lock waited for. */
  public static Future<LockedRules> lock(SqlConnection transaction, long projectId) {
    return Sql.queryFirst(transaction, LOCK, Tuple.of(projectId), row -> row)
        .compose(
            found -> {
              Row project = found.orElseThrow(() -> noSuchProject(projectId));
              Tuple key = Tuple.of(projectId, project.getInteger("rules_version"));
              return Sql.query(transaction, SELECT_VERSION, key, AnalyticsRulesStore::read)
                  .map(rules -> new LockedRules(rules.get(0), project.getBoolean("has_events")));
            });
  }

  /** Puts a new version in force. The caller holds the lock on the project's row. */
  public static Future<Void> store(
      SqlConnection transaction, long projectId, AnalyticsRules rules) {
    String json = AnalyticsRulesJson.write(rules).toString();
    return Sql.execute(
        transaction, STORE, Tuple.of(projectId, rules.version(), json, rules.zone().getId()));
  }

  private static AnalyticsRules read(Row row) {
    return AnalyticsRulesJson.read(Json.read(row.getString(0)));
  }

  public static Problem noSuchProject(long projectId) {
    return new Problem(Problem.Code.NOT_FOUND, "There is no project %d.".formatted(projectId));
  }
}
