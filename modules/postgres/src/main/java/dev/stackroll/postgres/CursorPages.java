package dev.stackroll.postgres;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.sqlclient.Cursor;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.function.Function;

/**
 * Reads a large result a page at a time. PostgreSQL finds the next page while the present one is
 * dealt with, so two pages are held at once.
 */
public record CursorPages(Cursor cursor, int rowsPerPage) {
  /** The action gets a page only after its result for the page before has succeeded. */
  public Future<Void> forEach(Function<RowSet<Row>, Future<?>> action) {
    Promise<Void> done = Promise.promise();
    continueWith(cursor.read(rowsPerPage), action, done);
    return done.future();
  }

  /** This loops with a promise, since a chain of futures would grow with every page. */
  private void continueWith(
      Future<RowSet<Row>> reading, Function<RowSet<Row>, Future<?>> action, Promise<Void> done) {
    reading
        .compose(
            page -> {
              if (!cursor.hasMore()) {
                return action.apply(page).mapEmpty().onSuccess(last -> done.complete());
              }
              Future<RowSet<Row>> next = cursor.read(rowsPerPage);
              return action
                  .apply(page)
                  .mapEmpty()
                  .onSuccess(dealtWith -> continueWith(next, action, done));
            })
        .onFailure(done::fail);
  }
}
