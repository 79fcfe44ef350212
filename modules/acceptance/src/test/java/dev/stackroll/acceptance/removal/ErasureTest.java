package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.WebhookReceiver;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(RemovalServer.Shared.class)
@Tag("stores")
class ErasureTest {
  private final RemovalServer rig;
  private final DirectStoreAccess stores;
  private final RemovalProject site;

  ErasureTest(RemovalServer rig) {
    this.rig = rig;
    stores = rig.stores();
    site = new RemovalProject(rig.server());
  }

  @Test
  void theNextViewOpensANewSessionAndRollupsKeepBoth() {
    site.track(RemovalProject.view("/before", site.now.minusSeconds(60), "ann"));

    assertThat(site.erase("ann")).isEqualTo(1);

    assertThat(stores.number("SELECT count(*) FROM journal")).isZero();
    assertThat(stores.number("SELECT count(*) FROM sessions WHERE project_id = %d", site.id()))
        .isZero();
    rig.server().restart(RemovalServer.SETTINGS);
    site.track(RemovalProject.view("/after", site.now, "ann"));
    rig.admin().flush();
    assertThat(stores.hitRows(site.project))
        .filteredOn(
            row -> row.key().tier() == RollupTier.DAY && row.key().series().values.isEmpty())
        .extracting(row -> row.measures().get(SumMeasure.SESSIONS))
        .containsExactly(2L);
    assertThat(stores.pages(site.project)).containsExactly("/after");
  }

  @Test
  void exactlyThatPersonInThatProjectIsErased() {
    RemovalProject neighbour = new RemovalProject(rig.server());
    List<String> others = List.of("Ann", "ann@shop.example", "anna", "*");
    for (RemovalProject each : List.of(site, neighbour)) {
      for (String user : Iterables.concat(others, List.of("ann", "ann"))) {
        each.track(RemovalProject.view("/" + user, site.now, user));
        each.submit(RemovalProject.error("bug", site.now, user));
      }
    }

    assertThat(site.erase("ann")).isEqualTo(4);
    assertThat(site.erase("ann")).isZero();

    assertThat(site.get("events").rows())
        .map(row -> row.at("/data/@user/identity").asText())
        .containsExactlyInAnyOrderElementsOf(others);
    assertThat(stores.pages(site.project)).hasSameSizeAs(others).doesNotContain("/ann");
    assertThat(site.get("stacks").column("total_occurrences")).containsExactly("6");
    assertThat(neighbour.get("events").rows()).hasSize(6);
    assertThat(stores.pages(neighbour.project)).hasSize(6);
    assertThat(site.erase("*")).isEqualTo(2);
  }

  @Test
  void anAddressErasesTheEventsThatHoldItAndOnlyNamesTheirIds() {
    ObjectNode named = RemovalProject.error("bug", site.now, "u-18");
    named.withObjectProperty("@user").put("name", "jane@corp.example");
    site.submit(
        named,
        withAddress("u-17", site.now, "Jane@corp.example"),
        withAddress("u-170", site.now, "mary.jane@corp.example"),
        RemovalProject.error("bug", site.now, "u-17"),
        RemovalProject.error("bug", site.now, "jane"));
    site.track(
        RemovalProject.view("/jane", site.now, "u-17"),
        RemovalProject.view("/mary", site.now, "u-170"));

    assertThat(idsLeftByErasing("jane@corp.example")).containsExactlyInAnyOrder("u-17", "u-18");

    assertThat(identities()).containsExactlyInAnyOrder("u-17", "u-170", "jane");
    assertThat(stores.pages(site.project)).containsExactlyInAnyOrder("/jane", "/mary");
  }

  @Test
  void anAddressInADescriptionErasesThatEventAndNoOtherOfItsUser() {
    ObjectNode described = RemovalProject.error("bug", site.now, "kiosk");
    described.putObject("@user_description").put("email_address", "typed@corp.example");
    site.submit(described, RemovalProject.error("bug", site.now, "kiosk"));
    rig.admin()
        .as(site.project.key())
        .post(
            "events/by-ref/not-yet-sent/user-description",
            Map.of("email_address", "Typed@corp.example"))
        .expect(202);

    assertThat(site.erase("typed@corp.example")).isEqualTo(1);

    assertThat(identities()).containsExactly("kiosk");
    assertThat(stores.tablesText()).doesNotContainIgnoringCase("typed@");
  }

  @Test
  void anAddressErasesTheDeadLettersThatHoldIt() {
    Instant april = Instant.parse("2031-04-10T00:00:00Z");
    stores.refuseEventsOf(april);
    site.submit(
        withAddress("u-17", april, "jane@corp.example"),
        RemovalProject.error("bug", site.now, "u-17"));
    rig.admin().flush();
    stores.dropIndicesOf(april);

    assertThat(idsLeftByErasing("jane@corp.example")).containsExactly("u-17");

    assertThat(site.erase("u-17")).isEqualTo(1);
  }

  @Test
  void moreEventsThanOneBatchAreAllErased() {
    site.submit(
        Collections.nCopies(
                DocumentRemover.BATCH_SIZE + 1, RemovalProject.error("bug", site.now, "ann"))
            .toArray(ObjectNode[]::new));

    assertThat(site.erase("ann")).isEqualTo(DocumentRemover.BATCH_SIZE + 1);
    assertThat(stores.documents("events", site.project, "/id")).isEmpty();
  }

  @Test
  void deadLettersOfBothKindsGoToo() {
    Instant march = Instant.parse("2031-03-10T00:00:00Z");
    stores.refuseEventsOf(march);
    for (String user : List.of("ann", "bob")) {
      site.submit(RemovalProject.failure("bug", march, user, "of-" + user));
      site.track(RemovalProject.view("/" + user, march, user));
    }
    rig.admin().flush();
    stores.dropIndicesOf(march);

    assertThat(site.erase("ann")).isEqualTo(2);
    assertThat(site.get("stacks").rows().get(0).get("tags"))
        .map(JsonNode::asText)
        .containsExactly("of-bob");
    rig.admin().post("admin/dead-letters/replay").expect(200);
    assertThat(site.get("events").rows())
        .map(row -> row.at("/data/@user/identity").asText())
        .containsExactly("bob");
    assertThat(stores.pages(site.project)).containsExactly("/bob");
  }

  @Test
  void aFailedErasureSaysSoAndARepeatFinishesIt() {
    site.track(RemovalProject.view("/", site.now, "secret-id"));
    site.submit(RemovalProject.error("bug", site.now, "secret-id"));
    rig.admin().flush();
    stores.call(HttpMethod.PUT, "/$-events/_settings", "{'blocks.write':true}");

    ApiReply failed = rig.admin().post(site.project.path("erase"), Map.of("id", "secret-id"));
    stores.call(HttpMethod.PUT, "/$-events/_settings", "{'blocks.write':false}");

    assertThat(failed.problem(503, "storage_failure"))
        .contains("not complete")
        .doesNotContain("secret-id");
    assertThat(site.erase("secret-id")).isEqualTo(1);
    assertThat(site.get("events").rows()).isEmpty();
    assertThat(stores.pages(site.project)).isEmpty();
  }

  @Test
  void theirTextLeavesStacksAndAlertsAndWhatOthersShareStays() throws Exception {
    try (var receiver = new WebhookReceiver("127.0.0.1")) {
      rig.admin()
          .post(site.project.path("webhooks"), Map.of("name", "Team", "url", receiver.url()))
          .expect(201);
      ObjectNode named =
          RemovalProject.failure("No cart for Plantagenet Doe (u-planted)", site.now, "u-planted");
      named.withObjectProperty("@user").put("name", "Plantagenet Doe");
      site.submit(
          RemovalProject.failure(
              "Card declined for planted@corp.example",
              site.now,
              "u-planted",
              "seat:Planted",
              "to:Plantagenet <planted@corp.example>",
              "Shared"),
          named);
      site.submit(
          RemovalProject.failure(
              "Card declined for bob@corp.example", site.now, "bob", "shared", "own"));
      rig.admin().flush();
      receiver.await(2);
      List<String> ids = site.get("stacks").column("id");

      assertThat(site.erase("u-planted")).isEqualTo(2);

      assertThat(stores.tablesText() + stores.indicesText())
          .doesNotContainIgnoringCase("planted")
          .doesNotContainIgnoringCase("plantagenet")
          .contains("bob@corp.example");
      assertThat(site.get("stacks").rows())
          .map(stack -> stack.get("title").asText() + " " + stack.path("tags"))
          .containsExactlyInAnyOrder(
              "Card declined for [email] [\"own\",\"Shared\"]",
              "No cart for [erased] ([erased]) []");
      site.submit(named);
      rig.admin().flush();
      assertThat(site.get("stacks").column("id")).containsExactlyInAnyOrderElementsOf(ids);
    }
  }

  @Test
  void aTitleThatAnotherPersonsEventHasTooStaysWhole() {
    site.submit(RemovalProject.failure("The admin panel failed", site.now, "admin"));
    site.submit(RemovalProject.failure("The admin panel failed", site.now, "bob"));

    assertThat(site.erase("admin")).isEqualTo(1);

    assertThat(site.get("stacks").column("title")).containsExactly("The admin panel failed");
  }

  @Test
  void aWriteThatArrivesLongAfterTheErasureBringsNothingBack() {
    site.submit(RemovalProject.error("bug", site.now, "ann"));
    site.track(RemovalProject.view("/", site.now, "ann"));
    rig.admin().flush();
    EventIndex index = EventIndex.of(stores.elasticsearch);
    String search = "{'query':{'term':{'project_id':'%d'}}}".formatted(site.id());
    List<BulkItem> stalled =
        stores
            .call(HttpMethod.POST, "/$-events,$-hits/_search", search)
            .findValues("_source")
            .stream()
            .map(
                each ->
                    index.prepare(
                        HitDocument.read(each),
                        each.has("payload") ? EventColumns.read(each) : null))
            .toList();
    // Elasticsearch then forgets a deletion at once, as it otherwise does after a minute.
    stores.call(HttpMethod.PUT, "/$-events,$-hits/_settings", "{'gc_deletes':'0s'}");

    assertThat(site.erase("ann")).isEqualTo(2).isEqualTo(stalled.size());
    rig.sweep();
    assertThat(index.write(stalled).await()).isEmpty();
    assertThat(index.write(Lists.transform(stalled, item -> item.underEpoch(99))).await())
        .isEmpty();
    stores.call(HttpMethod.POST, "/$-events,$-hits/_refresh", null);

    assertThat(site.get("events").rows()).isEmpty();
    assertThat(stores.pages(site.project)).isEmpty();
  }

  @Test
  void theReplySaysWhenNobodyMatchedAndWhy() {
    site.submit(RemovalProject.error("bug", site.now, "u-17"));
    String path = site.project.path("erase");

    Map.of("u-17 ", "white space", "jane@corp.example", "give their id", "U-17", "letter case")
        .forEach(
            (id, advice) -> {
              ApiReply reply = rig.admin().post(path, Map.of("id", id)).expect(200);
              assertThat(reply.text("matched")).isEqualTo("false");
              assertThat(reply.text("message")).startsWith("Nobody matched").contains(advice);
            });
    assertThat(rig.admin().post(path, Map.of("id", "u-17")).json())
        .isEqualTo(Json.read("{\"events\":1,\"matched\":true}"));
  }

  @Test
  void itNeedsAnIdAndATokenThatManagesTheProject() {
    ApiClient admin = rig.admin();
    String path = site.project.path("erase");
    Map<String, String> ann = Map.of("id", "ann");
    for (String body : List.of("", "{\"id\":\" \"}", "{\"id\":7}", "{\"visitor\":\"ann\"}")) {
      admin.post(path, body).problem(422, "unprocessable");
    }
    admin.as(site.project.serverKey()).post(path, ann).expect(403);
    admin.withNewToken("read", site.project).post(path, ann).expect(403);
    admin.withNewToken("manage", admin.createProject()).post(path, ann).expect(404);
    admin.withNewToken("manage", site.project).post(path, ann).expect(200);
  }

  private static ObjectNode withAddress(String user, Instant date, String address) {
    ObjectNode event = RemovalProject.error("bug", date, user);
    event.withObject("/@user/data").put("email", address);
    return event;
  }

  private List<String> idsLeftByErasing(String address) {
    ApiReply reply = rig.admin().post(site.project.path("erase"), Map.of("id", address));
    return reply.expect(200).json().get("other_ids").valueStream().map(JsonNode::asText).toList();
  }

  private List<String> identities() {
    return Lists.transform(
        site.get("events", "limit", "100").rows(), row -> row.at("/data/@user/identity").asText());
  }
}
