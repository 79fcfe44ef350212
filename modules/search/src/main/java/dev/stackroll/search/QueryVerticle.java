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
    FilterLimits filterLimits = limits.filter();
    return Future.all(
        serveList(
            Queries.RANK_STACKS,
            (esql, readScope, query) ->
                new Ranking(esql, readScope, stacks, filterLimits, query).run()),
        serve(
            Queries.STACK_STATS,
            this::readScopeOf,
            (esql, readScope, query) -> new Stats(esql, readScope, filterLimits, query).run()),
        serve(
            Queries.SPARKLINES,
            query -> readScopeOf(query.selection()),
            (esql, readScope, query) -> new Sparklines(esql, readScope, filterLimits, query).run()),
        serve(
            Queries.BREAKDOWN,
            query -> readScopeOf(query.selection()),
            (esql, readScope, query) -> new Breakdown(esql, readScope, filterLimits, query).run()),
        Queries.FIELDS.serve(vertx, nothing -> Future.succeededFuture(Fields.described())),
        serveList(
            Queries.LIST_STACKS,
            (esql, readScope, query) ->
                new StackList(esql, readScope, stacks, filterLimits, query).run()),
        serveList(
            Queries.SUMMARISE_STACKS,
            (esql, readScope, query) ->
                new StackList(esql, readScope, stacks, filterLimits, query).summarise()),
        serveList(
            Queries.LIST_EVENTS,
            (esql, readScope, query) -> new EventList(esql, readScope, filterLimits, query).run()),
        serve(
            Queries.GET_EVENT,
            query -> readScopeOf(query.scope(), query.now()),
            (esql, readScope, query) -> new EventLookup(esql, readScope).detail(stacks, query)));
  }

  /** Plans and runs one kind of read. */
  private interface Read<Q, R> {
    Future<R> run(Engine esql, Visible readScope, Q query);
  }

  private <R> Future<Void> serveList(Endpoint<ListQuery, R> endpoint, Read<ListQuery, R> read) {
    return serve(endpoint, query -> readScopeOf(query.selection()), read);
  }

  private <Q, R> Future<Void> serve(
      Endpoint<Q, R> endpoint, Function<Q, Future<Visible>> scopeOfQuery, Read<Q, R> read) {
    Timer timer = meters.timer("stackroll.query", "endpoint", endpoint.name());
    return endpoint.serve(
        vertx,
        query -> {
          Timer.Sample sample = Timer.start(meters);
          return scopeOfQuery
              .apply(query)
              .compose(
                  readScope ->
                      read.run(new Engine(elasticsearch, limits.timeout()), readScope, query))
              .onComplete(outcome -> sample.stop(timer));
        });
  }

  private Future<Visible> readScopeOf(Selection selection) {
    return readScopeOf(selection.scope(), selection.now());
  }

  private Future<Visible> readScopeOf(Scope scope, Instant now) {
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
