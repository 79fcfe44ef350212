package dev.stackroll.model.bus;

import dev.stackroll.model.Stack;
import dev.stackroll.model.StoredEvent;
import java.time.Duration;

/**
 * The endpoints that the query verticles serve: lists, rankings and charts of stacks and events.
 */
public final class Queries {
  /** The verticles enforce the configured time limit, so this only guards against a lost reply. */
  private static final Duration DEADLINE = Duration.ofMinutes(11);

  public static final Endpoint<ListQuery, Page<StackRollup>> RANK_STACKS =
      new Endpoint<>("query.rank-stacks", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<Selection, StackStats> STACK_STATS =
      new Endpoint<>("query.stack-stats", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<StackSparklines.Query, StackSparklines> SPARKLINES =
      new Endpoint<>("query.sparklines", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<StackBreakdown.Query, StackBreakdown> BREAKDOWN =
      new Endpoint<>("query.breakdown", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<Endpoint.Nothing, FilterField.Lists> FIELDS =
      new Endpoint<>("query.fields", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<ListQuery, Page<Stack>> LIST_STACKS =
      new Endpoint<>("query.list-stacks", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  /**
   * Gives the page of {@link #LIST_STACKS}, with the figures of each stack's events in the range.
   */
  public static final Endpoint<ListQuery, Page<StackRollup>> SUMMARISE_STACKS =
      new Endpoint<>("query.summarise-stacks", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<ListQuery, Page<StoredEvent>> LIST_EVENTS =
      new Endpoint<>("query.list-events", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  public static final Endpoint<EventDetail.Query, EventDetail> GET_EVENT =
      new Endpoint<>("query.get-event", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  private Queries() {}
}
