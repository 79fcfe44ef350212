package dev.stackroll.search.endpoints;

import static dev.stackroll.messaging.RemoteCodec.Target.SINGLETON_NODE;

import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import java.time.Duration;

/** The endpoints that the stack copier serves. */
public final class CopierEndpoints {
  /** Answers once every stack change and indexed event from before the request shows in reads. */
  public static final Endpoint<Nothing, Nothing> SYNC =
      new Endpoint<>("copier.sync", Duration.ofSeconds(60), new RemoteCodec<>(SINGLETON_NODE) {});

  /** Answers once every event that was indexed before the request shows in reads. */
  public static final Endpoint<Nothing, Nothing> REFRESH =
      new Endpoint<>(
          "copier.refresh", Duration.ofSeconds(15), new RemoteCodec<>(SINGLETON_NODE) {});

  /** Answers once the stacks' rows of every hour and day that has ended are in their index. */
  public static final Endpoint<Nothing, Nothing> COPY_ROLLUPS =
      new Endpoint<>(
          "copier.copy-rollups", Duration.ofHours(1), new RemoteCodec<>(SINGLETON_NODE) {});

  /** Answers once the copier has written all the rows that it read before the request. */
  public static final Endpoint<Nothing, Nothing> AWAIT_BATCH =
      new Endpoint<>(
          "copier.await-batch", Duration.ofHours(1), new RemoteCodec<>(SINGLETON_NODE) {});

  /** Builds the next version of the lookup index from PostgreSQL, and swaps the alias to it. */
  public static final Endpoint<Nothing, RebuiltIndex> REBUILD =
      new Endpoint<>("copier.rebuild", Duration.ofHours(1), new RemoteCodec<>(SINGLETON_NODE) {});

  public record RebuiltIndex(String index, long stacks) {}

  private CopierEndpoints() {}
}
