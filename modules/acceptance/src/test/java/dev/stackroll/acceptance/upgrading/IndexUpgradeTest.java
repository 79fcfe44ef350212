package dev.stackroll.acceptance.upgrading;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.model.Ids;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.documents.EventEditor;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.format.DocumentRewriter;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.IndexFormat.Rewrite;
import dev.stackroll.search.format.IndexFormat.Step;
import dev.stackroll.search.format.RewriteProgress;
import dev.stackroll.search.format.RewriterVerticle;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.setup.IndexSetup;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Upgrades the indices of the first release to a format that adds one field to events. */
@Tag("stores")
class IndexUpgradeTest {
  private static final Fixture FIRST_RELEASE = new Fixture(13);
  private static final int STORED_EVENTS = 28;
  private static final int BATCH_SIZE = 5;
  private static final String NEW_FIELD = "trial_field";
  private static final Instant NOW = Instant.parse("2026-03-02T12:00:00Z");

  /** The test's step follows the real ones, whichever those are by now. */
  private static final int NEXT = IndexFormat.CURRENT.steps().size() + 2;

  private final String name = TestStores.shared().freshName();
  private final DirectStoreAccess stores = new DirectStoreAccess(name);
  private final RewriteProgress progress = new RewriteProgress(stores.database);

  /** The id of each event for which the new field was worked out, once for each time. */
  private final List<String> derived = Collections.synchronizedList(new ArrayList<>());

  /** This runs once, after the rewriter has read a batch and before it writes it. */
  private volatile Runnable duringTheNextBatch = () -> {};

  private final IndexFormat next =
      new IndexFormat(
          Stream.concat(
                  IndexFormat.CURRENT.steps().stream(),
                  Stream.of(new Step(NEXT, Rewrite.EVENTS_AND_HITS)))
              .toList(),
          EventColumns.TABLE.plus(NEW_FIELD, Column.Kind.EXACT, this::deriveNewField));

  @BeforeEach
  void restoreTheFirstRelease() throws Exception {
    Map<String, String> placeholders = Map.of("@PREFIX@", name);
    new PostgresDump(name)
        .restore(FIRST_RELEASE.version(), FIRST_RELEASE.read(Fixture.POSTGRES, placeholders));
    Migrations.run(PostgresSettings.of(TestStores.shared().postgresUrl(), name));
    try (var indices = new IndexDump(name)) {
      indices.restore(FIRST_RELEASE.read(Fixture.ELASTICSEARCH, placeholders));
    }
  }

  @AfterEach
  void dropStores() {
    stores.close();
    TestStores.shared().drop(name);
  }

  @Test
  void twoServersThatStartAtOnceLetNewEventsHaveTheFieldAndOldOnesGainIt() {
    Map<String, JsonNode> before = documents("events");
    assertThat(index(newEvent(1, NOW))).singleElement().matches(BulkFailure::permanent);

    Future.all(start(next), start(next)).await();

    assertThat(formats()).containsExactly(NEXT);
    assertThat(index(newEvent(1, NOW), newEvent(2, Instant.parse("2026-01-15T00:00:00Z"))))
        .isEmpty();
    assertThat(countWithNewField()).isEqualTo(2);
    assertThat(progress.isFinished(NEXT).await()).isFalse();

    stores
        .vertx
        .deployVerticle(new RewriterVerticle(stores.elasticsearch, stores.database, next))
        .await();
    await().until(() -> progress.isFinished(NEXT).await());

    assertThat(countWithNewField()).isEqualTo(STORED_EVENTS + 2);
    Map<String, JsonNode> after = documents("events");
    before.forEach(
        (id, old) -> {
          JsonNode source = after.get(id).get("_source");
          assertThat(source.get(NEW_FIELD).asText()).isEqualTo("of " + id);
          assertThat(source.properties()).containsAll(old.get("_source").properties());
        });
  }

  @Test
  void anUpgradeAndARewriteThatWereCutShortGoOnAfterARestart() {
    stores.call(PUT, "/$-hits-v1-2026-03/_mapping", "{'_meta':{}}");
    stores.call(PUT, "/$-events-v1-2026-03/_settings", "{'index.blocks.read_only':true}");
    assertThatThrownBy(() -> start(next).await()).hasMessageContaining("cluster_block_exception");
    assertThat(formats()).contains(1, NEXT);
    stores.call(PUT, "/$-events-v1-2026-03/_settings", "{'index.blocks.read_only':false}");
    start(next).await();
    assertThat(formats()).containsExactly(NEXT);

    rewriteUpToTheTestsStep();
    while (derived.size() < 2 * BATCH_SIZE) {
      newRewriter().rewriteNextBatch().await();
    }
    assertThat(progress.isFinished(NEXT).await()).isFalse();
    start(next).await();
    rewriteAll();

    assertThat(countWithNewField()).isEqualTo(STORED_EVENTS);
    assertThat(derived).hasSize(STORED_EVENTS).doesNotHaveDuplicates();
  }

  @Test
  void anEventThatIsErasedDeletedOrAmendedDuringItsBatchStaysSo() {
    start(next).await();
    rewriteUpToTheTestsStep();
    List<JsonNode> oldest =
        stores
            .call(POST, "/$-events/_search", "{'size':4,'sort':['date','id']}")
            .at("/hits/hits")
            .valueStream()
            .toList();
    var remover = new DocumentRemover(stores.elasticsearch);
    var editor = new EventEditor(stores.elasticsearch);
    waitFor(remover.erase(List.of(addressOf(oldest.get(0))), NOW));
    EventEditor.FoundEvent amended =
        waitFor(
                editor.findNewestBy(
                    EventColumns.ID, List.of(idOf(oldest.get(3))), Condition.always()))
            .get(0);
    duringTheNextBatch =
        () -> {
          waitFor(remover.erase(List.of(addressOf(oldest.get(1))), NOW));
          waitFor(remover.delete(List.of(addressOf(oldest.get(2)))));
          waitFor(editor.replace(amended, amended.stored().event().withTag("amended")));
        };

    // One batch holds every event, so all three are read before they change.
    var rewriter = new DocumentRewriter(stores.vertx, stores.elasticsearch, progress, next, 1_000);
    rewriter.rewriteNextBatch().await();

    assertThat(progress.isFinished(NEXT).await()).isTrue();
    assertThat(derived).hasSize(STORED_EVENTS - 1).doesNotContain(idOf(oldest.get(0)));
    Map<String, JsonNode> after = documents("events");
    for (JsonNode erased : oldest.subList(0, 2)) {
      assertThat(after.get(idOf(erased)).get("_source").fieldNames())
          .toIterable()
          .containsExactly("arrival");
    }
    assertThat(after).doesNotContainKey(idOf(oldest.get(2)));
    assertThat(after.get(idOf(oldest.get(3))).at("/_source/tags").toString()).contains("amended");
    assertThat(countWithNewField()).isEqualTo(STORED_EVENTS - 4);
  }

  @Test
  void aRewrittenEventStillGivesWayToALaterEpochAndToAnErasureButNotToAStaleWrite() {
    StoredEvent event = newEvent(1, NOW);
    start(IndexFormat.CURRENT).await();
    EventIndex former = EventIndex.of(stores.elasticsearch);
    BulkItem stale = former.prepare(hitOf(event), event).underEpoch(7);
    former.write(List.of(stale)).await();
    start(next).await();
    rewriteAll();

    former.write(List.of(stale)).await();
    assertThat(countWithNewField()).isEqualTo(STORED_EVENTS + 1);

    JsonNode rewritten = documents("events").get(event.id());
    EventIndex owner = EventIndex.of(stores.elasticsearch, next);
    owner.write(List.of(owner.prepare(hitOf(event), event).underEpoch(20))).await();
    assertThat(documents("events").get(event.id()).get("_version").asInt()).isEqualTo(20);

    new DocumentRemover(stores.elasticsearch).erase(List.of(addressOf(rewritten)), NOW).await();
    assertThat(countWithNewField()).isEqualTo(STORED_EVENTS);
  }

  @Test
  void anEarlierReleaseIsRefusedBeforeItChangesAnything() {
    start(next).await();
    JsonNode templates = stores.call(GET, "/_index_template/$-*", null);

    assertThatThrownBy(() -> start(IndexFormat.CURRENT).await())
        .hasMessageContainingAll("has format " + NEXT, "Run the later release");

    assertThat(stores.call(GET, "/_index_template/$-*", null)).isEqualTo(templates);
    assertThat(formats()).containsExactly(NEXT);
  }

  @Test
  void anIndexThatIsRestoredFromAnOldSnapshotIsRewrittenAndNoOtherIs() throws Exception {
    start(next).await();
    rewriteAll();
    Map<String, JsonNode> untouched = documents("events-v1-2026-03");
    String february = name + "-events-v1-2026-02";
    stores.call(DELETE, "/" + february, null);
    String dump = FIRST_RELEASE.read(Fixture.ELASTICSEARCH, Map.of("@PREFIX@", name));
    try (var indices = new IndexDump(name)) {
      indices.restore(
          String.join(
              "\n",
              dump.lines()
                  .filter(line -> line.startsWith("/_index") || line.startsWith("/" + february))
                  .toList()));
    }

    start(next).await();

    assertThat(progress.isFinished(NEXT).await()).isFalse();
    rewriteAll();
    assertThat(countWithNewField()).isEqualTo(STORED_EVENTS);
    assertThat(Maps.transformValues(documents("events-v1-2026-03"), hit -> hit.get("_version")))
        .isEqualTo(Maps.transformValues(untouched, hit -> hit.get("_version")));
  }

  private String deriveNewField(StoredEvent event) {
    Runnable action = duringTheNextBatch;
    duringTheNextBatch = () -> {};
    action.run();
    derived.add(event.id());
    return "of " + event.id();
  }

  private Future<Void> start(IndexFormat format) {
    return IndexSetup.prepare(stores.elasticsearch, stores.database, format);
  }

  private DocumentRewriter newRewriter() {
    return new DocumentRewriter(stores.vertx, stores.elasticsearch, progress, next, BATCH_SIZE);
  }

  private void rewriteAll() {
    rewriteAll(newRewriter());
  }

  private void rewriteUpToTheTestsStep() {
    rewriteAll(
        new DocumentRewriter(
            stores.vertx, stores.elasticsearch, progress, IndexFormat.CURRENT, BATCH_SIZE));
  }

  private static void rewriteAll(DocumentRewriter rewriter) {
    boolean hadWork;
    do {
      hadWork = rewriter.rewriteNextBatch().await();
    } while (hadWork);
  }

  private StoredEvent newEvent(int position, Instant date) {
    var like = (ObjectNode) documents("events").values().iterator().next().get("_source");
    like.put("id", Ids.eventId(NOW, 0, position));
    like.put(
        "payload",
        like.get("payload")
            .asText()
            .replaceFirst("\"date\":\"[^\"]+\"", "\"date\":\"" + date + '"'));
    return EventColumns.read(like);
  }

  private static SessionizedHit hitOf(StoredEvent event) {
    return new SessionizedHit(
        event.id(), event.projectId(), event.arrival(), 1, 0, Hit.of(event), null);
  }

  private List<BulkFailure> index(StoredEvent... events) {
    EventIndex index = EventIndex.of(stores.elasticsearch, next);
    return index
        .write(Stream.of(events).map(event -> index.prepare(hitOf(event), event)).toList())
        .await();
  }

  /** Gives the search hit of each document, by its id. */
  private Map<String, JsonNode> documents(String indices) {
    stores.call(POST, "/$-" + indices + "/_refresh", null);
    return Maps.uniqueIndex(
        stores.call(GET, "/$-" + indices + "/_search?size=100&version=true", null).at("/hits/hits"),
        IndexUpgradeTest::idOf);
  }

  private long countWithNewField() {
    stores.call(POST, "/$-events/_refresh", null);
    return stores.call(GET, "/$-events/_count?q=" + NEW_FIELD + ":*", null).get("count").asLong();
  }

  /** Gives every format that an index or a template declares. */
  private Set<Integer> formats() {
    Set<Integer> formats = new HashSet<>();
    for (String path : List.of("/$-*/_mapping", "/_index_template/$-*")) {
      for (JsonNode mapping : stores.call(GET, path, null).findValues("mappings")) {
        formats.add(mapping.at("/_meta/format").asInt(1));
      }
    }
    return formats;
  }

  private static DocumentRemover.DocumentAddress addressOf(JsonNode hit) {
    return new DocumentRemover.DocumentAddress(hit.get("_index").asText(), idOf(hit));
  }

  private static String idOf(JsonNode hit) {
    return hit.get("_id").asText();
  }

  /** Vert.x forbids {@code await} on the worker thread that makes a batch's documents. */
  private static <T> T waitFor(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
