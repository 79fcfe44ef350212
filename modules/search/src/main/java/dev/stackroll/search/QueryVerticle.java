package dev.stackroll.search;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.query.EventList;
import dev.stackroll.search.query.EventLookup;
import dev.stackroll.search.query.Ranking;
import dev.stackroll.search.query.StackList;
import dev.stackroll.search.query.Stats;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.function.BiFunction;

/** Answers {@link Queries}. It keeps nothing between reads, so any number can be deployed. */
public final class QueryVerticle extends VerticleBase {
  private final Elasticsearch elasticsearch;
  private final Stacks stacks;
  private final QueryLimits limits;
  private final MeterRegistry meters;

  public QueryVerticle(
      Elasticsearch elasticsearch, Database database, QueryLimits limits, MeterRegistry meters) {
    this.elasticsearch = elasticsearch;
    this.limits = limits;
    this.meters = meters;
    stacks = new Stacks(database);
  }

  @Override
  public Future<?> start() {
    FilterLimits filter = limits.filter();
    return Future.all(
        serve(
            Queries.RANK_STACKS,
            (engine, query) -> new Ranking(engine, stacks, filter, query).run()),
        serve(Queries.STACK_STATS, (engine, query) -> new Stats(engine, filter, query).run()),
        serve(
            Queries.LIST_STACKS,
            (engine, query) -> new StackList(engine, stacks, filter, query).run()),
        serve(
            Queries.SUMMARISE_STACKS,
            (engine, query) -> new StackList(engine, stacks, filter, query).summarise()),
        serve(Queries.LIST_EVENTS, (engine, query) -> new EventList(engine, filter, query).run()),
        serve(Queries.GET_EVENT, (engine, query) -> new EventLookup(engine).detail(stacks, query)));
  }

  private <Q, R> Future<Void> serve(
      Endpoint<Q, R> endpoint, BiFunction<Engine, Q, Future<R>> read) {
    Timer timer = meters.timer("stackroll.query", "endpoint", endpoint.name());
    return endpoint.serve(
        vertx,
        query -> {
          Timer.Sample sample = Timer.start(meters);
          return read.apply(new Engine(elasticsearch, limits.timeout()), query)
              .onComplete(outcome -> sample.stop(timer));
        });
  }
}
