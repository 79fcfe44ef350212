package dev.stackroll.ingest.support;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Supplier;

/** Repeats an asynchronous step. */
public final class AsyncLoops {
  private AsyncLoops() {}

  /** Ends when a step returns false, or fails. A recursive compose would keep every step alive. */
  public static Future<Void> whileTrue(Supplier<Future<Boolean>> step) {
    Promise<Void> ended = Promise.promise();
    run(step, ended);
    return ended.future();
  }

  private static void run(Supplier<Future<Boolean>> step, Promise<Void> ended) {
    Future.succeededFuture()
        .compose(start -> step.get())
        .onComplete(
            again -> {
              if (again) {
                run(step, ended);
              } else {
                ended.complete();
              }
            },
            ended::fail);
  }
}
