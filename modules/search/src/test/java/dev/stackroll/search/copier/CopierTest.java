package dev.stackroll.search.copier;

import static dev.stackroll.messaging.Endpoint.Nothing.NOTHING;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.catalog.stacks.StackChanges;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.SearchTestStores;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.endpoints.CopierEndpoints;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class CopierTest {
  private static final String DATE = "2026-03-15T10:00:00Z";
  private static final String CHANGE = "UPDATE stacks SET version = version + 1, dirty = true, ";

  @AutoClose private final SearchTestStores stores = new SearchTestStores();

  @BeforeEach
  void start() {
    stores.start(QueryLimits.DEFAULT);
  }

  @Test
  void aRebuildMissesNoChangeMadeWhileItRunsAndReadsNeverFail() {
    stores.addStacks(6_000);
    stores.sync();
    Future<CopierEndpoints.RebuiltIndex> rebuild =
        CopierEndpoints.REBUILD.ask(stores.vertx, NOTHING);
    int changes = 0;
    do {
      changes++;
      stores.sql(CHANGE + "total = 2 WHERE id = '%s'".formatted(SearchTestStores.stackId(changes)));
      stores.sync();
      assertThat(stacksWhere("occurrences:2")).isEqualTo(changes);
    } while (!rebuild.isComplete());

    assertThat(rebuild.await())
        .isEqualTo(new CopierEndpoints.RebuiltIndex(stores.name + "-stacks-v2", 6_000));
    new StackLookupIndex(stores.elasticsearch, new StackChanges(stores.database))
        .dropUnused()
        .await();
    assertThat(stores.call(GET, "/$-stacks-v*/_alias", null).fieldNames())
        .toIterable()
        .containsExactly(stores.name + "-stacks-v2");
    assertThat(stacksWhere("occurrences:2")).isEqualTo(changes);
    assertThat(stacksWhere("")).isEqualTo(6_000);
  }

  @Test
  void aChangeThatTheIndexRefusesIsReportedAndCopiedLater() {
    stores.call(PUT, "/$-stacks/_settings", "{'blocks.write':true}");
    stores.addStacks(3);
    assertThatThrownBy(stores::sync).hasMessageContaining("cluster_block_exception");
    stores.call(PUT, "/$-stacks/_settings", "{'blocks.write':false}");
    stores.sync();
    assertThat(stacksWhere("")).isEqualTo(3);
  }

  @Test
  void aDeletedStacksEventsAreHiddenAtOnceAndThenAllRemoved() {
    stores.addStacks(2);
    stores.index(IntStream.range(0, 5_010).mapToObj(n -> stores.event(1, DATE)).toList());
    stores.index(List.of(stores.event(2, DATE)));
    stores.sql(
        CHANGE
            + "deleted = true, purge_due = true WHERE id = '%s'"
                .formatted(SearchTestStores.stackId(1)));
    stores.sync();
    assertThat(
            QueryEndpoints.LIST_EVENTS.ask(stores.vertx, SearchTestStores.list("")).await().total())
        .isEqualTo(1);

    stores.sync();
    assertThat(stores.call(GET, "/$-events/_count?q=stack_id:*", null).path("count").asInt())
        .isEqualTo(1);
    assertThat(
            stores
                .database
                .query("SELECT id FROM stacks WHERE purge_due OR dirty", Tuple.tuple(), row -> row)
                .await())
        .isEmpty();
  }

  @Test
  void aBlockedOrClosedEventIndexIsAPassingFailureAndABadDocumentIsNot() {
    stores.index(List.of(stores.event(1, DATE)));
    stores.call(PUT, "/$-events-v1-2026-03/_settings", "{'blocks.write':true}");
    stores.call(POST, "/$-events-v1-old/_close", null);
    assertThat(
            stores.index(
                List.of(
                    stores.event(1, DATE),
                    stores.event(1, "2026-02-01T00:00:00Z"),
                    stores.event(1, "1999-01-01T00:00:00Z"))))
        .extracting(failure -> failure.index() + " " + failure.permanent())
        .containsExactly("0 false", "2 false");

    byte[] stray = "{\"unmapped\":1}".getBytes(UTF_8);
    var item = BulkItem.create(stores.name + "-events-v1-2026-02", "x", stray);
    assertThat(EventIndex.of(stores.elasticsearch).write(List.of(item)).await())
        .singleElement()
        .matches(BulkFailure::permanent);
  }

  @Test
  void aRebuildDoesNotUndoTheUpgradeOfALaterRelease() {
    stores.call(PUT, "/$-stacks/_mapping", "{'_meta':{'format':999}}");

    assertThatThrownBy(() -> CopierEndpoints.REBUILD.ask(stores.vertx, NOTHING).await())
        .hasMessageContaining("has format 999");

    assertThat(stores.call(GET, "/$-stacks-v*/_alias", null)).hasSize(1);
  }

  private long stacksWhere(String filter) {
    return QueryEndpoints.LIST_STACKS
        .ask(stores.vertx, SearchTestStores.list(filter))
        .await()
        .total();
  }
}
