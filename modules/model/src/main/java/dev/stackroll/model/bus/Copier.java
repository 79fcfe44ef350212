package dev.stackroll.model.bus;

import dev.stackroll.model.bus.Endpoint.Nothing;
import java.time.Duration;

/** The endpoints that the stack copier serves. */
public final class Copier {
  /** Answers once every stack change and indexed event from before the request shows in reads. */
  public static final Endpoint<Nothing, Nothing> SYNC =
      new Endpoint<>("copier.sync", Duration.ofSeconds(60), new Wire<>(Wire.Home.DUTIES) {});

  /** Answers once every event that was indexed before the request shows in reads. */
  public static final Endpoint<Nothing, Nothing> REFRESH =
      new Endpoint<>("copier.refresh", Duration.ofSeconds(15), new Wire<>(Wire.Home.DUTIES) {});

  /** Answers once the stacks' rows of every hour and day that has ended are in their index. */
  public static final Endpoint<Nothing, Nothing> COPY_ROLLUPS =
      new Endpoint<>("copier.copy-rollups", Duration.ofHours(1), new Wire<>(Wire.Home.DUTIES) {});

  /** Builds the next version of the lookup index from PostgreSQL, and swaps the alias to it. */
  public static final Endpoint<Nothing, Rebuilt> REBUILD =
      new Endpoint<>("copier.rebuild", Duration.ofHours(1), new Wire<>(Wire.Home.DUTIES) {});

  public record Rebuilt(String index, long stacks) {}

  private Copier() {}
}
