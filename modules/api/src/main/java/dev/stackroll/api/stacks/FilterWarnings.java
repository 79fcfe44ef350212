package dev.stackroll.api.stacks;

import dev.stackroll.api.operation.Reply;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.function.Supplier;

/**
 * Says why a filter of events may miss some. Ask before the read, since the reason may have passed
 * by its end.
 */
public final class FilterWarnings {
  public static final String HEADER_DOC =
      Reply.WARNING_HEADER + ": After an upgrade, why the filter may miss older events.";

  private FilterWarnings() {}

  public static Future<List<String>> about(Vertx vertx, String filter) {
    return filter.isBlank()
        ? Future.succeededFuture(List.of())
        : QueryEndpoints.FILTER_WARNINGS.ask(vertx, filter);
  }

  /** Makes the read, and puts any warnings in a header of its reply. */
  public static <T> Future<Reply<T>> inHeader(
      Vertx vertx, String filter, Supplier<Future<Reply<T>>> read) {
    return about(vertx, filter)
        .compose(warnings -> read.get().map(reply -> reply.withWarnings(warnings)));
  }
}
