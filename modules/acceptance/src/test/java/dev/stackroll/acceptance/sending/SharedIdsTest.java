package dev.stackroll.acceptance.sending;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only an event of the same kind repeats another, however many share its id. */
@Tag("stores")
class SharedIdsTest {
  private static final String ID = "order-1001";

  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final ApiClient.TestProject project = admin.createProject();
  private final ApiClient sender = admin.as(project.serverKey());
  private final Instant yesterday = server.clock().instant().minus(Duration.ofDays(1));

  @Test
  void aPurchaseARefundAndTwoErrorsWithOneIdAreAllStoredOnce() {
    for (int attempt = 0; attempt < 2; attempt++) {
      for (String name : List.of("purchase", "refund")) {
        sender.post("track", Map.of("name", name, "id", ID)).expect(202);
      }
      for (String message : List.of("Card declined", "Cart is empty")) {
        sender
            .post("events", Map.of("type", "error", "message", message, "reference_id", ID))
            .expect(202);
      }
    }

    assertThat(trackedNames()).containsExactlyInAnyOrder("purchase", "refund");
    assertThat(admin.get(project.path("events/by-ref/" + ID)).column("message"))
        .containsExactlyInAnyOrder("Card declined", "Cart is empty");
  }

  @Test
  void aRowRepeatsOnlyWhatAlsoHasItsDate() {
    assertThat(repeatsOfRow("purchase", yesterday)).isZero();
    assertThat(repeatsOfRow("signup", yesterday)).isZero();
    assertThat(repeatsOfRow("purchase", yesterday.minusSeconds(1))).isZero();
    server.clock().advance(Duration.ofDays(2));
    assertThat(repeatsOfRow("purchase", yesterday)).isOne();

    assertThat(trackedNames()).containsExactlyInAnyOrder("purchase", "purchase", "signup");
  }

  @Test
  void aPostAndARowRepeatEachOtherInEitherOrderIfTheirDatesAgree() {
    sender.post("track", event("posted-first", yesterday)).expect(202);
    assertThat(repeatsOfRow("posted-first", yesterday)).isOne();
    assertThat(repeatsOfRow("posted-first", yesterday.minusSeconds(1))).isZero();

    assertThat(repeatsOfRow("imported-first", yesterday)).isZero();
    sender.post("track", event("imported-first", yesterday)).expect(202);
    assertThat(trackedNames()).hasSize(3);
    sender.post("track", event("imported-first", yesterday.minusSeconds(1))).expect(202);
    assertThat(trackedNames()).hasSize(4);
  }

  private static ObjectNode event(String name, Instant date) {
    return Json.object().put("name", name).put("id", ID).put("date", date.toString());
  }

  private int repeatsOfRow(String name, Instant date) {
    JsonNode row =
        Json.object().put("key", UUID.randomUUID().toString()).set("track", event(name, date));
    return sender.post("import", row).expect(202).json().required("repeats").asInt();
  }

  private List<String> trackedNames() {
    admin.flush();
    try (var stores = new DirectStoreAccess(server)) {
      return stores.documents("hits", project, "/hit/name");
    }
  }
}
