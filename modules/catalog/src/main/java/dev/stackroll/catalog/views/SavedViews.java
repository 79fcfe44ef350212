package dev.stackroll.catalog.views;

import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stores the dashboard's saved views. A shared one belongs to its project, whoever made it. */
public record SavedViews(Database database) {
  /**
   * A page of the dashboard, as somebody set it up.
   *
   * @param owner the only account that sees it, or null if it is shared
   */
  public record View(String name, String page, String query, @Nullable Long owner) {}

  public record StoredView(long id, View view) {}

  /** One reply lists a project's shared views and an account's own, so each kind is bounded. */
  private static final int MAX_PER_OWNER = 50;

  private static final String TABLE = "saved_views";
  private static final String LIST =
      """
      SELECT id, name, page, query, account_id FROM saved_views
      WHERE project_id = $1 AND (account_id IS NULL OR account_id = $2) ORDER BY id
      """;
  private static final String FIND =
      """
      SELECT id, name, page, query, account_id FROM saved_views
      WHERE project_id = $1 AND id = $2 AND account_id IS NOT DISTINCT FROM $3
      """;
  private static final String CREATE =
      "INSERT INTO saved_views (project_id, name, page, query, account_id) VALUES ($1, $2, $3, $4,"
          + " $5) RETURNING id";
  private static final String REPLACE =
      """
      UPDATE saved_views SET (name, page, query, account_id) = ($2, $3, $4, $5)
      WHERE project_id = $1 AND id = $6 RETURNING id
      """;
  private static final String DELETE =
      "DELETE FROM saved_views WHERE id = $1 AND account_id IS NOT DISTINCT FROM $2";
  private static final String OF_OWNER =
      "SELECT FROM saved_views WHERE project_id = $1 AND account_id IS NOT DISTINCT FROM $2";

  /** Lists the shared views and the account's own, oldest first. */
  public Future<List<StoredView>> list(long projectId, @Nullable Long accountId) {
    return database.query(LIST, Tuple.of(projectId, accountId), SavedViews::read);
  }

  public Future<StoredView> create(long projectId, View view) {
    return database
        .exclusively(
            TABLE,
            transaction -> write(transaction, projectId, view, CREATE, columns(projectId, view)))
        .map(Optional::orElseThrow);
  }

  /**
   * Applies the edit to the view as it is stored now. Gives nothing if the view has meanwhile been
   * deleted or has passed to another owner.
   */
  public Future<Optional<StoredView>> change(
      long projectId, StoredView former, UnaryOperator<View> edit) {
    Tuple key = Tuple.of(projectId, former.id(), former.view().owner());
    return database.exclusively(
        TABLE,
        transaction ->
            Sql.query(transaction, FIND, key, SavedViews::read)
                .compose(
                    found -> {
                      if (found.isEmpty()) {
                        return Future.succeededFuture(Optional.empty());
                      }
                      View view = edit.apply(found.get(0).view());
                      Tuple arguments = columns(projectId, view).addLong(former.id());
                      return write(transaction, projectId, view, REPLACE, arguments);
                    }));
  }

  public Future<Void> delete(StoredView stored) {
    return database.execute(DELETE, Tuple.of(stored.id(), stored.view().owner()));
  }

  /** A write that passes the limit is rolled back. */
  private static Future<Optional<StoredView>> write(
      SqlConnection transaction, long projectId, View view, String sql, Tuple arguments) {
    return Sql.queryFirst(
            transaction, sql, arguments, row -> new StoredView(row.getLong("id"), view))
        .compose(written -> requireRoom(transaction, projectId, view.owner()).map(written));
  }

  private static Future<?> requireRoom(
      SqlConnection transaction, long projectId, @Nullable Long owner) {
    String full =
        owner == null
            ? "A project has at most %d shared views. Delete one first."
            : "You can keep at most %d views in a project. Delete one first.";
    var refusal = new Problem(Problem.Code.CONFLICT, full.formatted(MAX_PER_OWNER));
    return Sql.count(transaction, OF_OWNER, Tuple.of(projectId, owner))
        .expecting(Sql.require(views -> views <= MAX_PER_OWNER, refusal));
  }

  private static Tuple columns(long projectId, View view) {
    return Tuple.of(projectId, view.name(), view.page(), view.query(), view.owner());
  }

  private static StoredView read(Row row) {
    return new StoredView(
        row.getLong("id"),
        new View(
            row.getString("name"),
            row.getString("page"),
            row.getString("query"),
            row.getLong("account_id")));
  }
}
