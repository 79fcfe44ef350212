package dev.stackroll.search.endpoints;

import static dev.stackroll.messaging.RemoteCodec.Target.QUERY_NODE;

import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.query.EventDetail;
import dev.stackroll.model.query.FilterField;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.model.query.StackSparklines;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.model.query.StackWithFigures;
import java.time.Duration;
import java.util.List;

/** What the query verticles serve: lists, rankings and charts of stacks and events. */
public final class QueryEndpoints {
  /** The verticles enforce the configured time limit, so this only guards against a lost reply. */
  private static final Duration DEADLINE = Duration.ofMinutes(11);

  public static final Endpoint<ListQuery, Page<StackWithFigures>> RANK_STACKS =
      new Endpoint<>("query.rank-stacks", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<ReadSelection, StackStats> STACK_STATS =
      new Endpoint<>("query.stack-stats", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<StackSparklines.Query, StackSparklines> SPARKLINES =
      new Endpoint<>("query.sparklines", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<StackBreakdown.Query, StackBreakdown> BREAKDOWN =
      new Endpoint<>("query.breakdown", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<Endpoint.Nothing, FilterField.Lists> FIELDS =
      new Endpoint<>("query.fields", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  /** Takes a filter of events, and gives the reasons for which it may miss some. */
  public static final Endpoint<String, List<String>> FILTER_WARNINGS =
      new Endpoint<>("query.filter-warnings", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<ListQuery, Page<Stack>> LIST_STACKS =
      new Endpoint<>("query.list-stacks", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  /** Gives the page of {@link #LIST_STACKS}, with the figures of its events in the range. */
  public static final Endpoint<ListQuery, Page<StackWithFigures>> SUMMARISE_STACKS =
      new Endpoint<>("query.summarise-stacks", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<ListQuery, Page<StoredEvent>> LIST_EVENTS =
      new Endpoint<>("query.list-events", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  public static final Endpoint<EventDetail.Query, EventDetail> GET_EVENT =
      new Endpoint<>("query.get-event", DEADLINE, new RemoteCodec<>(QUERY_NODE) {});

  private QueryEndpoints() {}
}
