package dev.stackroll.catalog.stacks;

import dev.stackroll.model.Signature;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.protocol.stacking.Stacking;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Rewrites the text that a stack has taken from its events. Its identity stays as it is. */
public record StackTexts(Database database) {
  private static final String LOCK =
      "SELECT title, signature, tags FROM stacks WHERE id = $1 AND NOT deleted FOR NO KEY UPDATE";

  private static final String UPDATE =
      """
      UPDATE stacks SET title = $2, signature = $3, tags = $4, version = version + 1, dirty = true
      WHERE id = $1 AND (title, signature, tags) <> ($2, $3, $4)
      """;

  /** An alert copies its stack's title. */
  private static final String RETITLE_ALERTS =
      "UPDATE webhook_deliveries SET title = $2 WHERE stack_id = $1";

  private record Texts(String title, Signature signature, List<String> tags) {
    static Texts read(Row row) {
      return new Texts(
          row.getString("title"),
          Signature.fromArray(row.getArrayOfStrings("signature")),
          List.of(row.getArrayOfStrings("tags")));
    }

    Texts edited(Predicate<String> droppedTags, UnaryOperator<String> edit) {
      return new Texts(
          edit.apply(title),
          signature.withValues(Stacking::mayHoldValues, edit),
          tags.stream().filter(droppedTags.negate()).toList());
    }
  }

  /** Drops the tags, and edits the title and the signature's values. */
  public Future<Void> rewrite(
      String stackId, Predicate<String> droppedTags, UnaryOperator<String> edit) {
    UnaryOperator<Texts> change = texts -> texts.edited(droppedTags, edit);
    return database.transaction(
        transaction ->
            Sql.queryFirst(transaction, LOCK, Tuple.of(stackId), Texts::read)
                .compose(
                    old ->
                        old.isEmpty()
                            ? Future.succeededFuture()
                            : store(transaction, stackId, old.get(), change)));
  }

  private static Future<Void> store(
      SqlConnection transaction, String stackId, Texts old, UnaryOperator<Texts> change) {
    Texts edited = change.apply(old);
    Tuple values =
        Tuple.of(
            stackId, edited.title, edited.signature.toArray(), edited.tags.toArray(String[]::new));
    Future<Void> updated = Sql.execute(transaction, UPDATE, values);
    return edited.title.equals(old.title)
        ? updated
        : updated.compose(
            done -> Sql.execute(transaction, RETITLE_ALERTS, Tuple.of(stackId, edited.title)));
  }
}
