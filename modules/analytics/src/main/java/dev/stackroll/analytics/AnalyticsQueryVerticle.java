package dev.stackroll.analytics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.stackroll.analytics.journeys.FunnelCounter;
import dev.stackroll.analytics.journeys.ImpactRanker;
import dev.stackroll.analytics.query.CurrencyCache;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.execute.QueryExecutor;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.ProjectQuery;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.query.EsqlRunner;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers {@link AnalyticsEndpoints}. It caches no result. */
public final class AnalyticsQueryVerticle extends VerticleBase {
  /** The verticle has a pool of its own, so that slow reports hold up no other call. */
  private static final int CONNECTIONS = 8;

  /** A page of reports is a few dozen queries. */
  private static final int MAX_RUNNING_QUERIES = 64;

  private final PostgresSettings postgres;
  private final Elasticsearch elasticsearch;
  private final AnalyticsRulesStore rulesStore;
  private final ProjectSettings settings;
  private final QueryLimits queryLimits;
  private final MeterRegistry meters;
  private final CurrencyCache currencies = new CurrencyCache();
  private final AtomicLong heldBytes = new AtomicLong();
  private final Multimap<String, QueryBudget> runningByTicket = ArrayListMultimap.create();
  private @Nullable Database database;

  public AnalyticsQueryVerticle(
      PostgresSettings postgres,
      Elasticsearch elasticsearch,
      AnalyticsRulesStore rulesStore,
      ProjectSettings settings,
      QueryLimits queryLimits,
      MeterRegistry meters) {
    this.postgres = postgres;
    this.elasticsearch = elasticsearch;
    this.rulesStore = rulesStore;
    this.settings = settings;
    this.queryLimits = queryLimits;
    this.meters = meters;
  }

  @Override
  public Future<?> start() {
    database =
        Database.forKeyLookups(vertx, postgres, "analytics", CONNECTIONS, queryLimits.timeout());
    WorkerExecutor workers =
        vertx.createSharedWorkerExecutor(
            "stackroll-analytics", Runtime.getRuntime().availableProcessors());
    Counter abandoned = meters.counter("stackroll.queries.abandoned");
    return Future.all(
        serve(AnalyticsEndpoints.QUERY, workers, this::answer),
        serve(AnalyticsEndpoints.FUNNEL, workers, FunnelCounter::execute),
        serve(AnalyticsEndpoints.IMPACT, workers, ImpactRanker::execute),
        AnalyticsEndpoints.ABANDONED
            .subscribe(vertx, ticket -> abandon(ticket, abandoned))
            .completion());
  }

  @Override
  public Future<?> stop() {
    return database == null ? Future.succeededFuture() : database.close();
  }

  private Future<AnalyticsResult> answer(QueryContext context, AnalyticsQuery query) {
    return QueryExecutor.execute(context, query).compose(result -> confirm(result, context, query));
  }

  /** The rows of a definition that was dropped meanwhile may have gone before they were read. */
  private Future<AnalyticsResult> confirm(
      AnalyticsResult result, QueryContext context, AnalyticsQuery query) {
    return rulesStore
        .current(query.projectId())
        .compose(
            rules -> {
              if (!rules.hasEveryDefinitionOf(context.rules())) {
                return answer(context.under(rules), query);
              }
              noteDrillDowns(query.projectId(), result.plan().drillDowns());
              return Future.succeededFuture(result);
            });
  }

  /** The query's reply does not wait for this. */
  private void noteDrillDowns(long projectId, List<QueryPlan.DrillDown> reads) {
    if (!reads.isEmpty()) {
      var asked = new AnalyticsEndpoints.DrillDowns(projectId, reads);
      var unused = AnalyticsEndpoints.NOTE_DRILL_DOWNS.ask(vertx, asked);
    }
  }

  private void abandon(String ticket, Counter abandoned) {
    List<QueryBudget> budgets = List.copyOf(runningByTicket.get(ticket));
    abandoned.increment(budgets.size());
    budgets.forEach(QueryBudget::end);
  }

  private <Q extends ProjectQuery, R> Future<Void> serve(
      Endpoint<Q, R> endpoint,
      WorkerExecutor workers,
      BiFunction<QueryContext, Q, Future<R>> answer) {
    Timer timer = meters.timer("stackroll.query", "endpoint", endpoint.name());
    return endpoint.serve(
        vertx,
        query -> {
          var sample = Timer.start(meters);
          return runWithinLimits(query, workers, context -> answer.apply(context, query))
              .onComplete(outcome -> sample.stop(timer));
        });
  }

  private <R> Future<R> runWithinLimits(
      ProjectQuery query, WorkerExecutor workers, Function<QueryContext, Future<R>> answer) {
    if (runningByTicket.size() == MAX_RUNNING_QUERIES) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "%d analytics queries are running already. Try again shortly."
              .formatted(MAX_RUNNING_QUERIES));
    }
    Duration limit = queryLimits.timeout();
    var budget = new QueryBudget(workers, limit, heldBytes);
    var esql = new EsqlRunner(elasticsearch, limit);
    runningByTicket.put(query.ticket(), budget);
    Database pool = requireNonNull(database);
    long projectId = query.projectId();
    Function<AnalyticsRules, Future<QueryContext>> contextUnder =
        rules ->
            FilterRules.of(projectId, settings, queryLimits)
                .map(
                    filters ->
                        new QueryContext(
                            budget,
                            pool,
                            esql,
                            currencies,
                            projectId,
                            rules,
                            query.now(),
                            filters,
                            queryLimits.eventsPerScan()));
    return rulesStore
        .current(projectId)
        .compose(contextUnder)
        .compose(answer)
        .timeout(limit.toMillis(), TimeUnit.MILLISECONDS)
        .recover(
            failure ->
                Future.failedFuture(
                    failure instanceof TimeoutException ? budget.outOfTime() : failure))
        .andThen(
            outcome -> {
              runningByTicket.remove(query.ticket(), budget);
              budget.end();
            });
  }
}
