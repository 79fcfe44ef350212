package dev.stackroll.search;

import dev.stackroll.catalog.projects.ProjectRetentions;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.coverage.TileSums;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.endpoints.QueryEndpoints;
import dev.stackroll.search.field.SearchFields;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.RewriteProgress;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.ReadMemory;
import dev.stackroll.search.query.events.EventList;
import dev.stackroll.search.query.events.EventLookup;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.stacks.StackList;
import dev.stackroll.search.query.stacks.StackLoader;
import dev.stackroll.search.query.stacks.StackRanking;
import dev.stackroll.search.query.stats.BreakdownReader;
import dev.stackroll.search.query.stats.SparklineReader;
import dev.stackroll.search.query.stats.StackStatsReader;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Answers {@link QueryEndpoints}. It keeps nothing between reads, so several can be deployed. */
public final class QueryVerticle extends VerticleBase {
  private final Elasticsearch elasticsearch;
  private final Stacks stacks;
  private final ProjectRetentions retentions;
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
    retentions = new ProjectRetentions(database);
  }

  @Override
  public Future<?> start() {
    FilterLimits filterLimits = limits.filter();
    return Future.all(
        serveList(
            QueryEndpoints.RANK_STACKS,
            (esql, scope, share, query) ->
                new StackRanking(esql, scope, new StackLoader(stacks, share), filterLimits, query)
                    .run()),
        serve(
            QueryEndpoints.STACK_STATS,
            this::readScopeOf,
            (esql, scope, query) -> new StackStatsReader(esql, scope, filterLimits, query).run()),
        serve(
            QueryEndpoints.SPARKLINES,
            query -> readScopeOf(query.selection()),
            (esql, scope, query) -> new SparklineReader(esql, scope, filterLimits, query).run()),
        serveRows(
            QueryEndpoints.BREAKDOWN,
            query -> readScopeOf(query.selection()),
            StackBreakdown.Query::limit,
            (esql, scope, share, query) ->
                new BreakdownReader(esql, scope, share, filterLimits, query).run()),
        QueryEndpoints.FILTER_WARNINGS.serve(vertx, this::warningsAbout),
        QueryEndpoints.FIELDS.serve(
            vertx, nothing -> Future.succeededFuture(SearchFields.describeAll())),
        serveList(
            QueryEndpoints.LIST_STACKS,
            (esql, scope, share, query) ->
                new StackList(esql, scope, new StackLoader(stacks, share), filterLimits, query)
                    .run()),
        serveList(
            QueryEndpoints.SUMMARISE_STACKS,
            (esql, scope, share, query) ->
                new StackList(esql, scope, new StackLoader(stacks, share), filterLimits, query)
                    .runWithFigures()),
        serveList(
            QueryEndpoints.LIST_EVENTS,
            (esql, scope, share, query) ->
                new EventList(esql, scope, share, filterLimits, query).run()),
        serveRows(
            QueryEndpoints.GET_EVENT,
            query -> readScopeOf(query.scope(), query.now()),
            query -> 1,
            (esql, scope, share, query) ->
                new EventLookup(esql, scope, share).findDetail(stacks, query)));
  }

  private Future<List<String>> warningsAbout(String filter) {
    if (!SearchFields.searchesUsers(FilterParser.parse(filter, limits.filter()))) {
      return Future.succeededFuture(List.of());
    }
    return new RewriteProgress(database)
        .isFinished(IndexFormat.USER_EMAILS.format())
        .map(finished -> finished ? List.of() : List.of(IndexFormat.USER_EMAILS_PENDING));
  }

  /** Plans and runs one kind of read. */
  private interface Read<Q, R> {
    Future<R> run(EsqlRunner esql, ReadScope scope, Q query);
  }

  /** Does the same for a read that loads whole events or stacks, and so needs memory for them. */
  private interface ReadOfRows<Q, R> {
    Future<R> run(EsqlRunner esql, ReadScope scope, ReadMemory.Share share, Q query);
  }

  private <R> Future<Void> serveList(
      Endpoint<ListQuery, R> endpoint, ReadOfRows<ListQuery, R> read) {
    return serveRows(endpoint, query -> readScopeOf(query.selection()), ListQuery::limit, read);
  }

  private <Q, R> Future<Void> serveRows(
      Endpoint<Q, R> endpoint,
      Function<Q, Future<ReadScope>> scopeOfQuery,
      ToIntFunction<Q> maxRows,
      ReadOfRows<Q, R> read) {
    ReadMemory memory = ReadMemory.of(vertx);
    return serve(
        endpoint,
        scopeOfQuery,
        (esql, scope, query) ->
            memory.withShare(
                maxRows.applyAsInt(query), share -> read.run(esql, scope, share, query)));
  }

  private <Q, R> Future<Void> serve(
      Endpoint<Q, R> endpoint, Function<Q, Future<ReadScope>> scopeOfQuery, Read<Q, R> read) {
    Timer timer = meters.timer("stackroll.query", "endpoint", endpoint.name());
    return endpoint.serve(
        vertx,
        query -> {
          Timer.Sample sample = Timer.start(meters);
          return scopeOfQuery
              .apply(query)
              .compose(
                  scope -> read.run(new EsqlRunner(elasticsearch, limits.timeout()), scope, query))
              .onComplete(outcome -> sample.stop(timer));
        });
  }

  private Future<ReadScope> readScopeOf(ReadSelection selection) {
    return readScopeOf(selection.scope(), selection.now());
  }

  private Future<ReadScope> readScopeOf(ProjectScope scope, Instant now) {
    return retentions
        .of(scope, now)
        .map(
            kept ->
                new ReadScope(
                    scope, kept, new RollupGaps(database), new TileSums(vertx, database)));
  }
}
