package dev.stackroll.search.format;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.SearchTestStores;
import dev.stackroll.search.format.IndexFormat.Rewrite;
import dev.stackroll.search.format.IndexFormat.Step;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class DocumentRewriterTest {
  private static final Instant NOW = Instant.parse("2026-03-15T12:00:00Z");
  private static final IndexFormat NEXT =
      new IndexFormat(List.of(new Step(2, Rewrite.EVENTS_AND_HITS)), EventColumns.TABLE);

  private final SearchTestStores stores = new SearchTestStores();

  @AfterEach
  void close() {
    stores.close();
  }

  /** In a cluster the version is an epoch, and a needless write would take it past the lane's. */
  @Test
  void aHitThatAnotherProcessWroteWithItsEntriesInAnotherOrderKeepsItsVersion() {
    stores.prepare();
    store(1, false);
    store(2, true);

    var progress = new RewriteProgress(stores.database);
    new DocumentRewriter(stores.vertx, stores.elasticsearch, progress, NEXT, 10)
        .rewriteNextBatch()
        .await();

    assertThat(progress.isFinished(2).await()).isTrue();
    JsonNode stored = stores.call(GET, "/$-hits/_search?version=true", null);
    assertThat(stored.findValuesAsText("_version")).containsExactly("1", "1");
  }

  private void store(int position, boolean swapEntries) {
    Map<String, String> custom = Map.of("dimensions.plan", "free", "dimensions.theme", "dark");
    var hit = new Hit("signup", NOW, true, 1, custom, Map.of("seats", 2.0, "price", 9.5));
    String id = Ids.eventId(NOW, 0, position);
    JsonNode document = Json.read(HitDocument.of(new SessionizedHit(id, 1, NOW, 1, 0, hit, null)));
    if (swapEntries) {
      for (String field : List.of("/hit/custom", "/hit/values")) {
        var entries = (ArrayNode) document.at(field);
        entries.add(entries.remove(0));
      }
    }
    stores.call(PUT, "/$-hits-v1-2026-03/_doc/" + id, document.toString());
  }
}
