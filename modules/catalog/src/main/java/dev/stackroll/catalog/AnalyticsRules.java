package dev.stackroll.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.RulesJson;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;

/** Every version of each project's rules. Usable from any verticle. */
public final class AnalyticsRules {
  /** Far more than have events in the journal at once. */
  private static final int MAX_CACHED = 2_000;

  private static final String VERSION =
      "SELECT rules FROM analytics_rules WHERE project_id = $1 AND version = $2";
  private static final String CURRENT_VERSION =
      "SELECT rules_version FROM projects WHERE id = $1 AND NOT deleted";
  private static final String STORE =
      """
      WITH stored AS (INSERT INTO analytics_rules (project_id, version, rules) VALUES ($1, $2, $3))
      UPDATE projects SET rules_version = $2, time_zone = $4 WHERE id = $1
      """;

  /** Names one version. */
  public record Key(long projectId, int version) {}

  private final Database database;
  private final com.github.benmanes.caffeine.cache.Cache<Key, Rules> versions =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).build();

  public AnalyticsRules(Database database) {
    this.database = database;
  }

  /** Asks the database each time, so a change holds for every read after it. */
  public Future<Rules> current(long projectId) {
    return database
        .query(CURRENT_VERSION, Tuple.of(projectId), row -> new Key(projectId, row.getInteger(0)))
        .map(found -> found.stream().findFirst().orElseThrow(() -> gone(projectId)))
        .compose(this::version);
  }

  public Future<Rules> version(Key key) {
    Rules cached = versions.getIfPresent(key);
    if (cached != null) {
      return Future.succeededFuture(cached);
    }
    return database
        .query(
            VERSION,
            Tuple.of(key.projectId(), key.version()),
            row -> RulesJson.read(Json.read(row.getString(0))))
        .map(found -> found.stream().findFirst().orElseThrow(() -> gone(key.projectId())))
        .onSuccess(rules -> versions.put(key, rules));
  }

  /** Puts a new version in force. The caller holds the lock on the project's row. */
  static Future<Void> store(SqlConnection transaction, long projectId, Rules rules) {
    return transaction
        .preparedQuery(STORE)
        .execute(
            Tuple.of(
                projectId,
                rules.version(),
                RulesJson.write(rules).toString(),
                rules.zone().getId()))
        .mapEmpty();
  }

  private static Problem gone(long projectId) {
    return new Problem(Problem.Code.NOT_FOUND, "There is no project %d.".formatted(projectId));
  }
}
