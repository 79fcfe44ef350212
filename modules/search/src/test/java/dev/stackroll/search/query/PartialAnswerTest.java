package dev.stackroll.search.query;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.SearchTestStores;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** When part of the data cannot be read, every read that needs it fails. */
@Tag("stores")
class PartialAnswerTest {
  private static final String NOWHERE = "'routing.allocation.require._name':'no-such-node'";

  @AutoClose private final SearchTestStores stores = new SearchTestStores();

  @Test
  void anUnassignedEventShardFailsEveryRead() {
    startWithTwoMonths();
    stores.call(
        PUT, "/$-events-v1-2026-01?wait_for_active_shards=0", "{'settings':{" + NOWHERE + "}}");
    assertEveryReadFails();
  }

  @Test
  void aClosedEventIndexFailsEveryRead() {
    startWithTwoMonths();
    stores.call(POST, "/$-events-v1-2026-02/_close", null);
    assertEveryReadFails();
  }

  @Test
  void aClosedRollupIndexFailsTheReadsOfItsRows() {
    startWithTwoMonths();
    stores.call(POST, "/$-stack-rollups-v1/_close", null);
    Future<?> stats = QueryEndpoints.STACK_STATS.ask(stores.vertx, SearchTestStores.selection(""));
    assertStorageFailure(QueryEndpoints.RANK_STACKS.ask(stores.vertx, SearchTestStores.list("")));
    assertStorageFailure(stats);
  }

  @Test
  void anUnassignedLookupShardFailsEveryRead() {
    startWithTwoMonths();
    ObjectNode definition = Json.object();
    definition.set("mappings", stores.call(GET, "/$-stacks/_mapping", null).findValue("mappings"));
    definition
        .putObject("settings")
        .put("mode", "lookup")
        .put("number_of_shards", 1)
        .put("routing.allocation.require._name", "no-such-node");
    definition.putObject("aliases").putObject("$-stacks");
    stores.call(DELETE, "/$-stacks-v1", null);
    stores.call(PUT, "/$-stacks-v2?wait_for_active_shards=0", definition.toString());
    assertEveryReadFails();
    assertStorageFailure(QueryEndpoints.LIST_STACKS.ask(stores.vertx, SearchTestStores.list("")));
  }

  @Test
  void aQueryPastItsTimeLimitNamesTheLimit() {
    stores.start(
        new QueryLimits(FilterLimits.DEFAULT, QueryLimits.DEFAULT.eventsPerScan(), Duration.ZERO));
    assertThatThrownBy(
            () -> QueryEndpoints.RANK_STACKS.ask(stores.vertx, SearchTestStores.list("")).await())
        .hasMessageContaining("time limit");
  }

  private void startWithTwoMonths() {
    stores.start(QueryLimits.DEFAULT);
    new Projects(stores.database).create("Shop", ZoneOffset.UTC).await();
    stores.addStacks(1);
    stores.index(
        List.of(stores.event(1, "2026-02-10T00:00:00Z"), stores.event(1, "2026-03-10T00:00:00Z")));
    // As after a restore, no writer has counted these events, so they must be read raw.
    new RollupGaps(stores.database).addAllHistory().await();
    stores.sync();
    assertThat(
            QueryEndpoints.RANK_STACKS.ask(stores.vertx, SearchTestStores.list("")).await().rows())
        .singleElement()
        .matches(row -> row.total() == 2);
    assertThat(
            QueryEndpoints.STACK_STATS
                .ask(stores.vertx, SearchTestStores.selection(""))
                .await()
                .totalEvents())
        .isEqualTo(2);
    assertThat(
            QueryEndpoints.LIST_EVENTS.ask(stores.vertx, SearchTestStores.list("")).await().rows())
        .hasSize(2);
  }

  /** All are asked at once, since each waits three seconds for a missing shard. */
  private void assertEveryReadFails() {
    List<Future<?>> reads = new ArrayList<>();
    for (String filter : List.of("", "status:open", "status:open OR level:error")) {
      reads.add(QueryEndpoints.RANK_STACKS.ask(stores.vertx, SearchTestStores.list(filter)));
      reads.add(QueryEndpoints.STACK_STATS.ask(stores.vertx, SearchTestStores.selection(filter)));
      reads.add(QueryEndpoints.LIST_EVENTS.ask(stores.vertx, SearchTestStores.list(filter)));
    }
    reads.forEach(PartialAnswerTest::assertStorageFailure);
  }

  private static void assertStorageFailure(Future<?> read) {
    assertThatThrownBy(read::await)
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> assertThat(problem.code()).isEqualTo(Problem.Code.STORAGE_FAILURE));
  }
}
