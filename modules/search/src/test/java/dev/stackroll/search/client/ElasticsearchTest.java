package dev.stackroll.search.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Checks the client against a server that gives replies which a real one seldom does. */
@ExtendWith(VertxExtension.class)
class ElasticsearchTest {
  private static final String REFRESHED =
      "{\"_shards\":{\"total\":1,\"successful\":1,\"failed\":0}}";

  private volatile Handler<HttpServerResponse> reply = response -> response.end(REFRESHED);
  private volatile String requestedPath;
  private Elasticsearch elasticsearch;

  @BeforeEach
  void startServer(Vertx vertx) {
    int port =
        vertx
            .createHttpServer()
            .requestHandler(
                request -> {
                  requestedPath = request.path();
                  reply.handle(request.response().putHeader("Content-Type", "application/json"));
                })
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    URI url = URI.create("http://127.0.0.1:" + port + "/behind-proxy/");
    elasticsearch = new Elasticsearch(vertx, new ElasticsearchSettings(url, null, null, "x"));
  }

  @Test
  void aResultArrivesOnTheCallersContext(Vertx vertx, VertxTestContext test) {
    Context caller = vertx.getOrCreateContext();
    caller.runOnContext(
        start ->
            elasticsearch
                .refresh("x")
                .expecting(refreshed -> Vertx.currentContext() == caller)
                .onComplete(test.succeedingThenComplete()));
  }

  /** Such a thread races the event loop, which drops a body that nobody has asked for yet. */
  @Test
  void aThreadOutsideVertxGetsEveryBody() {
    for (int i = 0; i < 500; i++) {
      elasticsearch.refresh("x").await();
    }
    assertThat(requestedPath).isEqualTo("/behind-proxy/x/_refresh");
  }

  @Test
  void aProxysErrorInJsonIsNeverTakenForAnAnswer() {
    reply = response -> response.setStatusCode(502).end("{\"message\":\"no upstream\"}");

    assertStorageFailure(elasticsearch.refresh("x"), "answered 502");
    assertStorageFailure(runStatement(Duration.ofSeconds(20)), "answered 502");
  }

  @Test
  void aFailedShardFailsTheCall() {
    reply =
        response ->
            response.end(
                """
                {"_shards":{"total":2,"successful":1,"failed":1,
                 "failures":[{"shard":0,"reason":{"type":"io_exception","reason":"disk"}}]}}
                """);

    assertStorageFailure(elasticsearch.refresh("x"), "io_exception: disk");
  }

  @Test
  void aValueThatWasTurnedToNullFailsTheStatement() {
    reply =
        response ->
            response
                .putHeader("Warning", "299 Elasticsearch \"treating result as null\"")
                .end("{\"columns\":[],\"values\":[]}");

    assertStorageFailure(runStatement(Duration.ofSeconds(20)), "only part of the answer");
  }

  @Test
  void aStatementThatGetsNoReplyEndsAtItsTimeLimit() {
    reply = response -> {};

    assertStorageFailure(runStatement(Duration.ofMillis(300)), "time limit");
  }

  /** A read that never ended would keep its share of the memory, and its connection, for good. */
  @Test
  void aReplyThatStopsMidwayEndsAtTheTimeLimitAndClosesItsConnection() {
    Promise<Void> closed = Promise.promise();
    reply = response -> response.closeHandler(closed::tryComplete).setChunked(true).write("{");
    Future<?> statement = runStatement(Duration.ofSeconds(1));

    assertStorageFailure(statement.timeout(Duration.ofSeconds(20)), "time limit");
    closed.future().timeout(Duration.ofSeconds(20)).await();
  }

  private Future<?> runStatement(Duration timeLimit) {
    return new EsqlRunner(elasticsearch, timeLimit).run(new EsqlStatement("x", Condition.always()));
  }

  private static void assertStorageFailure(Future<?> call, String message) {
    assertThatThrownBy(call::await)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> assertThat(problem.code()).isEqualTo(Problem.Code.STORAGE_FAILURE));
  }
}
