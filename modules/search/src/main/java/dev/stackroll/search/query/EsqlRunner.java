package dev.stackroll.search.query;

import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.esql.QueryRequest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.search.client.CallOptions;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ErrorReply;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.EsqlStatement;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the statements of one read, under one time limit. A partial answer is never returned. */
public final class EsqlRunner {
  private static final Logger LOG = LoggerFactory.getLogger(EsqlRunner.class);

  /** Elasticsearch refuses a pattern or a condition that is too large with one of these. */
  private static final List<String> SIGNS_OF_COMPLEXITY =
      List.of(
          "too_complex_to_determinize",
          "too complex",
          "too_many_clauses",
          "too_many_nested_clauses",
          "statement is too large");

  /** These mean that a shard is not ready, which a month's new index is for a moment. */
  private static final List<String> SIGNS_OF_A_NEW_SHARD =
      List.of(
          "no_shard_available",
          "illegal_index_shard_state",
          "shard_not_found",
          "CurrentState[",
          "Partial shards failure",
          "missing shards");

  private static final Duration SHARD_RETRY_DELAY = Duration.ofMillis(100);
  private static final int SHARD_ATTEMPTS = 30;

  private final Elasticsearch elasticsearch;
  private final Duration timeLimit;
  private final long startedNanos = System.nanoTime();

  public EsqlRunner(Elasticsearch elasticsearch, Duration timeLimit) {
    this.elasticsearch = elasticsearch;
    this.timeLimit = timeLimit;
  }

  public IndexNames names() {
    return elasticsearch.names();
  }

  public Future<List<EsqlRow>> run(EsqlStatement statement) {
    LOG.debug("{}", statement);
    QueryRequest request = statement.toRequest();
    List<String> warnings = new ArrayList<>();
    return send(
            SHARD_ATTEMPTS,
            timeout -> elasticsearch.esql(CallOptions.within(timeout, warnings::addAll), request))
        .map(result -> EsqlRow.allIn(requireWhole(result, warnings)));
  }

  /**
   * Gives the name of the lookup index behind its alias. ES|QL resolves the name after {@code FROM}
   * twice, and silently reads no shard if the alias has moved in between.
   */
  public Future<String> stackIndexInUse() {
    return elasticsearch
        .call(client -> client.indices().getAlias(get -> get.index(names().stacks())))
        .map(indices -> indices.result().keySet().iterator().next());
  }

  public Future<SearchResponse<JsonNode>> search(UnaryOperator<SearchRequest.Builder> search) {
    return send(
        SHARD_ATTEMPTS,
        timeout ->
            elasticsearch.search(
                CallOptions.within(timeout), request -> search.apply(request).requestCache(false)));
  }

  /** The read's work outside Elasticsearch calls this, since it has no limit of its own. */
  public void requireTimeLeft() {
    if (timeLeft().isNegative()) {
      throw outOfTime();
    }
  }

  /** The call is given the time that is left, and is repeated while a shard is not ready. */
  private <T> Future<T> send(int attemptsLeft, Function<Duration, Future<T>> call) {
    Duration left = timeLeft();
    if (left.toMillis() <= 0) {
      return Future.failedFuture(outOfTime());
    }
    return call.apply(left.plusMillis(1))
        .recover(
            failure ->
                attemptsLeft > 1 && mentionsAny(failure, SIGNS_OF_A_NEW_SHARD)
                    ? elasticsearch
                        .pause(SHARD_RETRY_DELAY)
                        .compose(paused -> send(attemptsLeft - 1, call))
                    : Future.failedFuture(explain(failure)));
  }

  private Throwable explain(Throwable failure) {
    if (mentionsAny(failure, SIGNS_OF_COMPLEXITY)) {
      return new Problem(
          Problem.Code.INVALID_FILTER,
          "The filter is too complex for Elasticsearch, whose limits depend on its heap. Simplify"
              + " the patterns, name a field in each term, or use fewer terms.");
    }
    return timeLeft().isNegative() ? outOfTime() : failure;
  }

  private Duration timeLeft() {
    return timeLimit.minusNanos(System.nanoTime() - startedNanos);
  }

  private Problem outOfTime() {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "The query passed its time limit of %d s (limits.query-timeout). Narrow the time range."
            .formatted(timeLimit.toSeconds()));
  }

  private static JsonNode requireWhole(JsonNode result, List<String> warnings) {
    // An overflow, or an operator on several values, gives null and says so only in a header.
    List<String> nulled =
        warnings.stream().filter(each -> each.contains("result as null")).toList();
    if (result.path("is_partial").asBoolean() || !nulled.isEmpty()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Elasticsearch could compute only part of the answer. " + String.join(" ", nulled));
    }
    return result;
  }

  private static boolean mentionsAny(Throwable failure, List<String> signs) {
    return signs.stream().anyMatch(sign -> ErrorReply.mentions(failure, sign));
  }
}
