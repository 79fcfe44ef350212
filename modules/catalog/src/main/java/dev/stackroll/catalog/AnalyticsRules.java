package dev.stackroll.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.RulesJson;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;

/** Stores every version of each project's {@link Rules}. Any verticle may use it. */
public final class AnalyticsRules {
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

  public record Key(long projectId, int version) {}

  /** Neither the rules in force nor a lack of events can change until the transaction ends. */
  public record Locked(Rules rules, boolean hasEvents) {}

  private final Database database;
  private final Cache<Key, Rules> versions = Caffeine.newBuilder().maximumSize(MAX_CACHED).build();

  public AnalyticsRules(Database database) {
    this.database = database;
  }

  /** Asks the database each time, so a change holds for every read after it. */
  public Future<Rules> current(long projectId) {
    return database
        .queryFirst(
            SELECT_CURRENT_VERSION,
            Tuple.of(projectId),
            row -> new Key(projectId, row.getInteger(0)))
        .map(found -> found.orElseThrow(() -> gone(projectId)))
        .compose(this::version);
  }

  public Future<Rules> version(Key key) {
    Rules cached = versions.getIfPresent(key);
    if (cached != null) {
      return Future.succeededFuture(cached);
    }
    return database
        .queryFirst(SELECT_VERSION, Tuple.of(key.projectId(), key.version()), AnalyticsRules::read)
        .map(found -> found.orElseThrow(() -> gone(key.projectId())))
        .onSuccess(rules -> versions.put(key, rules));
  }

  /** Reads in two statements, since a join would not see a version that the lock waited for. */
  public static Future<Locked> lock(SqlConnection transaction, long projectId) {
    return Sql.queryFirst(transaction, LOCK, Tuple.of(projectId), row -> row)
        .compose(
            found -> {
              Row project = found.orElseThrow(() -> gone(projectId));
              Tuple key = Tuple.of(projectId, project.getInteger("rules_version"));
              return Sql.query(transaction, SELECT_VERSION, key, AnalyticsRules::read)
                  .map(rules -> new Locked(rules.get(0), project.getBoolean("has_events")));
            });
  }

  /** Puts a new version in force. The caller holds the lock on the project's row. */
  public static Future<Void> store(SqlConnection transaction, long projectId, Rules rules) {
    String json = RulesJson.write(rules).toString();
    return Sql.execute(
        transaction, STORE, Tuple.of(projectId, rules.version(), json, rules.zone().getId()));
  }

  private static Rules read(Row row) {
    return RulesJson.read(Json.read(row.getString(0)));
  }

  public static Problem gone(long projectId) {
    return new Problem(Problem.Code.NOT_FOUND, "There is no project %d.".formatted(projectId));
  }
}
