package dev.stackroll.catalog;

import dev.stackroll.model.Stack;
import dev.stackroll.protocol.stacking.Stacking;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Rewrites the text that a stack has taken from its events. Its identity stays as it is. */
public final class StackTexts {
  private static final String LOCK =
      "SELECT "
          + StackRows.COLUMNS
          + " FROM stacks WHERE id = $1 AND NOT deleted FOR NO KEY UPDATE";

  private static final String UPDATE =
      """
      UPDATE stacks SET title = $2, signature = $3, tags = $4, version = version + 1, dirty = true
      WHERE id = $1 AND (title, signature, tags) <> ($2, $3, $4)
      """;

  /** An alert copies its stack's title. */
  private static final String RETITLE_ALERTS =
      "UPDATE webhook_deliveries SET title = $2 WHERE stack_id = $1";

  private final Database database;

  public StackTexts(Database database) {
    this.database = database;
  }

  /** Drops the tags, and edits the title and the signature's values. */
  public Future<Void> rewrite(
      String stackId, Predicate<String> droppedTags, UnaryOperator<String> edit) {
    return database
        .transaction(
            transaction ->
                transaction
                    .preparedQuery(LOCK)
                    .execute(Tuple.of(stackId))
                    .compose(
                        found ->
                            found.size() == 0
                                ? Future.succeededFuture()
                                : store(
                                    transaction,
                                    StackRows.read(found.iterator().next()),
                                    droppedTags,
                                    edit)))
        .mapEmpty();
  }

  private static Future<Void> store(
      SqlConnection transaction,
      Stack stack,
      Predicate<String> droppedTags,
      UnaryOperator<String> edit) {
    String title = edit.apply(stack.title());
    Tuple texts =
        Tuple.of(stack.id(), title)
            .addArrayOfString(
                StackRows.namesAndValues(
                    stack.signature().withValues(Stacking::mayHoldValues, edit)))
            .addArrayOfString(
                stack.counters().tags().stream()
                    .filter(droppedTags.negate())
                    .toArray(String[]::new));
    return transaction
        .preparedQuery(UPDATE)
        .execute(texts)
        .compose(
            updated ->
                title.equals(stack.title())
                    ? Future.succeededFuture()
                    : transaction
                        .preparedQuery(RETITLE_ALERTS)
                        .execute(Tuple.of(stack.id(), title))
                        .mapEmpty());
  }
}
