package dev.stackroll.search.query;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.Reply;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the statements of one read, under one time limit. A partial answer is never returned. */
public final class Engine {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  /** How the engine words its refusal of a pattern or a condition that is too large for it. */
  private static final List<String> SIGNS_OF_COMPLEXITY =
      List.of(
          "too_complex_to_determinize",
          "too complex",
          "too_many_clauses",
          "too_many_nested_clauses",
          "statement is too large");

  /** How it words a shard that is not ready, as that of a month's new index is for a moment. */
  private static final List<String> SIGNS_OF_A_NEW_SHARD =
      List.of(
          "no_shard_available",
          "illegal_index_shard_state",
          "shard_not_found",
          "CurrentState[",
          "Partial shards failure",
          "missing shards");

  private static final Duration SHARD_PAUSE = Duration.ofMillis(100);
  private static final int SHARD_ATTEMPTS = 30;

  private final Elasticsearch elasticsearch;
  private final Duration timeLimit;
  private final long startedNanos = System.nanoTime();

  public Engine(Elasticsearch elasticsearch, Duration timeLimit) {
    this.elasticsearch = elasticsearch;
    this.timeLimit = timeLimit;
  }

  public IndexNames names() {
    return elasticsearch.names();
  }

  public Future<List<Row>> run(Statement statement) {
    LOG.debug("{}", statement);
    return post("/_query?allow_partial_results=false", statement.toRequest())
        .map(Engine::whole)
        .map(Row::allIn);
  }

  /**
   * The lookup index behind its alias. ES|QL resolves the name after {@code FROM} twice, and
   * silently reads no shard if the alias has moved in between.
   */
  Future<String> stacksInUse() {
    return elasticsearch
        .call(GET, "/" + names().stacks() + "/_alias", null)
        .map(indices -> indices.fieldNames().next());
  }

  public Future<JsonNode> search(String index, JsonNode request) {
    String options = "allow_partial_search_results=false&request_cache=false";
    return post("/%s/_search?%s".formatted(index, options), request)
        .map(reply -> Reply.fromAllShards(successBody(reply)));
  }

  private Future<Reply> post(String path, JsonNode request) {
    return post(path, request, SHARD_ATTEMPTS);
  }

  private Future<Reply> post(String path, JsonNode request, int attempts) {
    return postOnce(path, request)
        .compose(
            reply ->
                attempts > 1
                        && SIGNS_OF_A_NEW_SHARD.stream()
                            .anyMatch(reply.body().path("error").toString()::contains)
                    ? elasticsearch
                        .pause(SHARD_PAUSE)
                        .compose(paused -> post(path, request, attempts - 1))
                    : Future.succeededFuture(reply));
  }

  private Future<Reply> postOnce(String path, JsonNode request) {
    Duration left = timeLeft();
    if (left.toMillis() <= 0) {
      return Future.failedFuture(outOfTime());
    }
    return elasticsearch
        .send(POST, path, request, left.plusMillis(1))
        .recover(failure -> Future.failedFuture(timeLeft().isNegative() ? outOfTime() : failure));
  }

  /** For the read's other work, which has no limit of its own. */
  void requireTimeLeft() {
    if (timeLeft().isNegative()) {
      throw outOfTime();
    }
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

  private static JsonNode whole(Reply reply) {
    JsonNode result = successBody(reply);
    // An overflow, or an operator on several values, gives null and says so only in a header.
    List<String> nulled =
        reply.warnings().stream().filter(each -> each.contains("result as null")).toList();
    if (result.path("is_partial").asBoolean() || !nulled.isEmpty()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Elasticsearch could compute only part of the answer. " + String.join(" ", nulled));
    }
    return result;
  }

  private static JsonNode successBody(Reply reply) {
    String error = reply.body().path("error").toString();
    if (SIGNS_OF_COMPLEXITY.stream().anyMatch(error::contains)) {
      throw new Problem(
          Problem.Code.INVALID_FILTER,
          "The filter is too complex for Elasticsearch, whose limits depend on its heap. Simplify"
              + " the patterns, name a field in each term, or use fewer terms.");
    }
    return reply.successBody();
  }
}
