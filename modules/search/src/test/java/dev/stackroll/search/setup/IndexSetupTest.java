package dev.stackroll.search.setup;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.search.SearchTestStores;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ElasticsearchSettings;
import io.vertx.core.http.HttpServer;
import java.net.URI;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stores")
class IndexSetupTest {
  @AutoClose private final SearchTestStores stores = new SearchTestStores();

  @Test
  void theStackAliasPointsAtOneVersionedLookupIndexHoweverOftenTheServerStarts() {
    stores.prepare();
    stores.prepare();
    JsonNode indices = stores.call(GET, "/$-stacks/_settings", null);
    assertThat(indices.fieldNames()).toIterable().containsExactly(stores.name + "-stacks-v1");
    assertThat(indices.findValuesAsText("mode")).containsExactly("lookup");
    assertThat(indices.findValuesAsText("number_of_shards")).containsExactly("1");
  }

  @Test
  void aNewMonthOfTrackedEventsIsCompressedAndSorted() {
    stores.prepare();
    stores.call(PUT, "/$-hits-v1-2026-05", "{}");
    JsonNode settings = stores.call(GET, "/$-hits-v1-2026-05/_settings", null);
    assertThat(settings.findValuesAsText("codec")).containsExactly("best_compression");
    assertThat(settings.findValue("sort").path("field"))
        .map(JsonNode::asText)
        .containsExactly("project_id", "date");
  }

  @Test
  void aLostLookupIndexFailsHealthAndIsRebuiltAtTheNextStart() {
    stores.addStacks(1_500);
    stores.prepare();
    stores.elasticsearch.health().await();
    stores.call(DELETE, "/$-stacks-v1", null);
    assertThatThrownBy(() -> stores.elasticsearch.health().await()).hasMessageContaining("missing");
    stores.prepare();
    assertThat(stores.call(GET, "/$-stacks/_count", null).path("count").asInt()).isEqualTo(1_500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"$-hits-v1-old", "$-events-v1-old", "$-stack-rollups-v1", "$-stacks-v1"})
  void anIndexThatIsClosedOrMissingFailsHealth(String index) {
    stores.prepare();
    stores.call(POST, "/" + index + "/_close", null);
    assertThatThrownBy(() -> stores.elasticsearch.health().await()).hasMessageContaining("closed");
    stores.call(DELETE, "/" + index, null);
    assertThatThrownBy(() -> stores.elasticsearch.health().await()).hasMessageContaining("missing");
  }

  @Test
  void aClosedIndexThatNothingReadsLeavesHealthAlone() {
    stores.prepare();
    stores.call(PUT, "/$-restored-copy", "{}");
    stores.call(POST, "/$-restored-copy/_close", null);
    assertThatCode(() -> stores.elasticsearch.health().await()).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          $-stacks    | {}                                                             | it is an index
          $-other     | {'aliases':{'$-stacks':{}}}                                    | it points at
          $-stacks-v1 | {'aliases':{'$-stacks':{}}}                                    | not in lookup mode
          $-stacks-v1 | {'aliases':{'$-stacks':{}},'settings':{'number_of_shards':2}}  | several primary shards
          $-stacks-v1 | {'aliases':{'$-stacks':{}},'settings':{'mode':'lookup'}}       | not made by this release
          """)
  void aWrongStackAliasIsRefusedWithItsMend(String index, String definition, String fault) {
    stores.call(PUT, "/" + index, definition);
    assertMisconfigured(stores::prepare, fault, "Remove that alias or index");
  }

  @Test
  void anElasticsearchWithoutEsqlIsRefused() {
    HttpServer fake = fakeElasticsearch(200, 400);
    assertMisconfigured(
        () -> prepareAt(fake.actualPort()), "does not run ES|QL", "Use Elasticsearch 8.19");
  }

  @Test
  void anElasticsearchThatCannotJoinOnAnAliasIsRefused() {
    String reason = "Aliases and index patterns are not allowed for LOOKUP JOIN";
    HttpServer fake = fakeElasticsearch(200, 400, "{\"error\":\"" + reason + "\"}");
    var checks = new ElasticsearchChecks(clientOf(fake.actualPort()));
    assertMisconfigured(() -> checks.checkJoin().await(), reason, "Use Elasticsearch 8.19");
  }

  @Test
  void aJoinWhoseShardIsAwayDoesNotStopTheStart() {
    HttpServer fake = fakeElasticsearch(200, 503, "{\"error\":\"no shard available\"}");
    var checks = new ElasticsearchChecks(clientOf(fake.actualPort()));
    assertThatCode(() -> checks.checkJoin().await()).doesNotThrowAnyException();
  }

  @Test
  void refusedCredentialsAreNamedButNotShown() {
    HttpServer fake = fakeElasticsearch(401, 401);
    assertMisconfigured(
        () -> prepareAt(fake.actualPort()), "401", "STACKROLL_ELASTICSEARCH_API_KEY");
  }

  @Test
  void anElasticsearchThatCutsResultsEarlyIsRefused() {
    HttpServer fake = fakeElasticsearch(200, 200, "{\"values\":[[0],[0],[0]]}");
    assertMisconfigured(
        () -> prepareAt(fake.actualPort()), "at 3 rows", "result_truncation_max_size to 10000");
  }

  @Test
  void aProxysRefusalInHtmlIsToldByItsStatus() {
    HttpServer proxy = fakeElasticsearch(200, 413, "<html>nginx</html>");
    assertMisconfigured(
        () -> prepareAt(proxy.actualPort()), "Request Entity Too Large", "Elasticsearch");
  }

  @Test
  void anElasticsearchThatHangsUpIsRefused() {
    HttpServer fake =
        stores
            .vertx
            .createHttpServer()
            .requestHandler(request -> request.connection().close())
            .listen(0, "127.0.0.1")
            .await();
    assertMisconfigured(
        () -> prepareAt(fake.actualPort()), "cannot be reached", "STACKROLL_ELASTICSEARCH_URL");
  }

  private HttpServer fakeElasticsearch(int healthStatus, int otherStatus) {
    return fakeElasticsearch(healthStatus, otherStatus, "{\"error\":\"no handler found\"}");
  }

  private HttpServer fakeElasticsearch(int healthStatus, int otherStatus, String otherBody) {
    return stores
        .vertx
        .createHttpServer()
        .requestHandler(
            request ->
                request
                    .response()
                    .putHeader("Content-Type", "application/json")
                    .setStatusCode(
                        request.path().equals("/_cluster/health") ? healthStatus : otherStatus)
                    .end(request.path().equals("/_cluster/health") ? "{}" : otherBody))
        .listen(0, "127.0.0.1")
        .await();
  }

  private void prepareAt(int port) {
    IndexSetup.prepare(clientOf(port), stores.database).await();
  }

  private Elasticsearch clientOf(int port) {
    var settings =
        new ElasticsearchSettings(
            URI.create("http://me:hunter2@127.0.0.1:" + port), null, null, "x");
    return new Elasticsearch(stores.vertx, settings);
  }

  private static void assertMisconfigured(ThrowingCallable start, String cause, String mend) {
    assertThatThrownBy(start)
        .hasMessageContainingAll(cause, mend)
        .hasMessageNotContaining("hunter2")
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> assertThat(problem.code()).isEqualTo(Problem.Code.MISCONFIGURED));
  }
}
