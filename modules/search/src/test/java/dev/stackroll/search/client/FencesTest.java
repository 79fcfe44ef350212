package dev.stackroll.search.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import co.elastic.clients.elasticsearch.core.BulkRequest;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.search.SearchTestStores;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class FencesTest {
  private final SearchTestStores stores = new SearchTestStores();

  @AfterEach
  void close() {
    stores.close();
  }

  @Test
  void aWriteOfAnEarlierEpochChangesNothingAndARetryInTheSameOneIsStored() {
    write(5, "first");
    write(5, "retried");
    write(4, "stale");

    assertThat(stores.call(HttpMethod.GET, "/$-fenced/_doc/1", null).at("/_source/by").asText())
        .isEqualTo("retried");
  }

  @Test
  void aRequestThatTheFenceRefusesIsNeverSent() {
    write(1, "owner");
    var lapsed = new Problem(Problem.Code.STORAGE_FAILURE, "No lease");
    var fenced =
        new Elasticsearch(
            stores.vertx,
            stores.elasticsearch.settings(),
            () -> {
              throw lapsed;
            });

    assertThatThrownBy(
            () -> fenced.bulkOrFail(new BulkRequest.Builder(), List.of(item("stale"))).await())
        .isSameAs(lapsed);

    assertThat(stores.call(HttpMethod.GET, "/$-fenced/_doc/1", null).at("/_source/by").asText())
        .isEqualTo("owner");
  }

  private void write(long epoch, String by) {
    stores
        .elasticsearch
        .bulkOrFail(new BulkRequest.Builder(), List.of(item(by).underEpoch(epoch)))
        .await();
  }

  private BulkItem item(String by) {
    return BulkItem.create(stores.name + "-fenced", "1", Json.bytes(Map.of("by", by)));
  }
}
