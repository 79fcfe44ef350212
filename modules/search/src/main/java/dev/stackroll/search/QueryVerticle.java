package dev.stackroll.search;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.ProjectCutoffs;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Scope;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.rollup.RowSums;
import dev.stackroll.search.field.Fields;
import dev.stackroll.search.query.Breakdown;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.query.EventList;
import dev.stackroll.search.query.EventLookup;
import dev.stackroll.search.query.Ranking;
import dev.stackroll.search.query.Rollups;
import dev.stackroll.search.query.Sparklines;
import dev.stackroll.search.query.StackList;
import dev.stackroll.search.query.Stats;
import dev.stackroll.search.query.Visible;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Instant;
import java.util.function.Function;

/** Answers {@link Queries}. It keeps nothing between reads, so any number can be deployed. */
public final class QueryVerticle extends VerticleBase {
  private final Elasticsearch elasticsearch;
  private final Stacks stacks;
  private final ProjectCutoffs cutoffs;
  private final Database database;
  private final QueryLimits limits;
  private final MeterRegistry meters;

  public QueryVerticle(
      Elasticsearch elasticsearch, Database database, QueryLimits limits, MeterRegistry meters) {
    this.elasticsearch = elasticsearch;
    this.database = database;
    this.limits = limits;
    this.meters = meters;
    stacks = new Stacks(database);
    cutoffs = new ProjectCutoffs(database);
  }

  @Override
  public Future<?> start() {
    FilterLimits filter = limits.filter();
    return Future.all(
        serveList(
            Queries.RANK_STACKS,
            (engine, visible, query) -> new Ranking(engine, visible, stacks, filter, query).run()),
        serve(
            Queries.STACK_STATS,
            this::visibleTo,
            (engine, visible, query) -> new Stats(engine, visible, filter, query).run()),
        serve(
            Queries.SPARKLINES,
            query -> visibleTo(query.selection()),
            (engine, visible, query) -> new Sparklines(engine, visible, filter, query).run()),
        serve(
            Queries.BREAKDOWN,
            query -> visibleTo(query.selection()),
            (engine, visible, query) -> new Breakdown(engine, visible, filter, query).run()),
        Queries.FIELDS.serve(vertx, nothing -> Future.succeededFuture(Fields.described())),
        serveList(
            Queries.LIST_STACKS,
            (engine, visible, query) ->
                new StackList(engine, visible, stacks, filter, query).run()),
        serveList(
            Queries.SUMMARISE_STACKS,
            (engine, visible, query) ->
                new StackList(engine, visible, stacks, filter, query).summarise()),
        serveList(
            Queries.LIST_EVENTS,
            (engine, visible, query) -> new EventList(engine, visible, filter, query).run()),
        serve(
            Queries.GET_EVENT,
            query -> visibleTo(query.scope(), query.now()),
            (engine, visible, query) -> new EventLookup(engine, visible).detail(stacks, query)));
  }

  private interface Read<Q, R> {
    Future<R> run(Engine engine, Visible visible, Q query);
  }

  private <R> Future<Void> serveList(Endpoint<ListQuery, R> endpoint, Read<ListQuery, R> read) {
    return serve(endpoint, query -> visibleTo(query.selection()), read);
  }

  private <Q, R> Future<Void> serve(
      Endpoint<Q, R> endpoint, Function<Q, Future<Visible>> visibility, Read<Q, R> read) {
    Timer timer = meters.timer("stackroll.query", "endpoint", endpoint.name());
    return endpoint.serve(
        vertx,
        query -> {
          Timer.Sample sample = Timer.start(meters);
          return visibility
              .apply(query)
              .compose(
                  visible -> read.run(new Engine(elasticsearch, limits.timeout()), visible, query))
              .onComplete(outcome -> sample.stop(timer));
        });
  }

  private Future<Visible> visibleTo(Selection selection) {
    return visibleTo(selection.scope(), selection.now());
  }

  private Future<Visible> visibleTo(Scope scope, Instant now) {
    return cutoffs
        .of(scope, now)
        .map(
            kept ->
                new Visible(
                    scope,
                    kept.events(),
                    new Rollups(
                        new RollupGaps(database), new RowSums(vertx, database), kept.rows())));
  }
}
