package dev.stackroll.analytics.goals;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Stores each project's goals. */
public record GoalStore(Database database) {
  /** The goals report makes a query for each. */
  public static final int MAX_PER_PROJECT = 100;

  private static final String LIST_OLDEST_FIRST =
      "SELECT id, name, event, page, value FROM goals WHERE project_id = $1 ORDER BY id";
  private static final String LOCK = "SELECT FROM projects WHERE id = $1 FOR NO KEY UPDATE";
  private static final String CREATE =
      "INSERT INTO goals (project_id, name, event, page, value) VALUES ($1, $2, $3, $4, $5)"
          + " RETURNING id";
  private static final String REPLACE =
      "UPDATE goals SET (name, event, page, value) = ($2, $3, $4, $5) WHERE project_id = $1 AND id"
          + " = $6";
  private static final String DELETE = "DELETE FROM goals WHERE project_id = $1 AND id = $2";

  public Future<List<Goal.Stored>> list(long projectId) {
    return database.query(LIST_OLDEST_FIRST, Tuple.of(projectId), GoalStore::read);
  }

  public Future<Goal.Stored> create(long projectId, Goal goal) {
    return change(
        projectId,
        (transaction, all) -> {
          requireFreeName(goal, all.stream());
          if (all.size() >= MAX_PER_PROJECT) {
            throw new Problem(
                Problem.Code.CONFLICT,
                "A project has at most %d goals. Delete one first.".formatted(MAX_PER_PROJECT));
          }
          return Sql.query(transaction, CREATE, columns(projectId, goal), row -> row.getLong("id"))
              .map(ids -> new Goal.Stored(ids.get(0), goal));
        });
  }

  /** Returns whether there was such a goal. */
  public Future<Boolean> replace(long projectId, long id, Goal goal) {
    return change(
        projectId,
        (transaction, all) -> {
          if (all.stream().noneMatch(stored -> stored.id() == id)) {
            return Future.succeededFuture(false);
          }
          requireFreeName(goal, all.stream().filter(stored -> stored.id() != id));
          return Sql.count(transaction, REPLACE, columns(projectId, goal).addLong(id))
              .map(replaced -> replaced > 0);
        });
  }

  /** Returns whether there was such a goal. */
  public Future<Boolean> delete(long projectId, long id) {
    return database.count(DELETE, Tuple.of(projectId, id)).map(deleted -> deleted > 0);
  }

  /** Locks the project, so that its goals see one change at a time. */
  private <T> Future<T> change(
      long projectId, BiFunction<SqlConnection, List<Goal.Stored>, Future<T>> change) {
    Tuple project = Tuple.of(projectId);
    return database.transaction(
        transaction ->
            Sql.execute(transaction, LOCK, project)
                .compose(
                    locked -> Sql.query(transaction, LIST_OLDEST_FIRST, project, GoalStore::read))
                .compose(all -> change.apply(transaction, all)));
  }

  private static void requireFreeName(Goal goal, Stream<Goal.Stored> others) {
    if (others.anyMatch(other -> other.goal().name().equals(goal.name()))) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "There is already a goal named %s. Choose another name."
              .formatted(Text.quoted(goal.name())));
    }
  }

  private static Tuple columns(long projectId, Goal goal) {
    return Tuple.of(projectId, goal.name(), goal.event(), goal.page(), goal.value());
  }

  private static Goal.Stored read(Row row) {
    return new Goal.Stored(
        row.getLong("id"),
        new Goal(
            row.getString("name"),
            row.getString("event"),
            row.getString("page"),
            row.getString("value")));
  }
}
