package dev.stackroll.ingest.accept;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Stored data outlives releases. If one of these fails, mend the code and not the value. */
class EventHashesTest {
  @Test
  void lanesArePinned() {
    assertThat(EventHashes.lane(7, "ada@example.com")).isEqualTo(21);
    assertThat(EventHashes.lane(8, "ada@example.com")).isEqualTo(59);
    assertThat(EventHashes.lane(7, "Zoë 😀")).isEqualTo(43);
  }

  @Test
  void deduplicationKeysArePinned() {
    UUID key = EventHashes.ofIdempotencyKey(7, "retry-1");
    UUID body = EventHashes.ofBody("[]".getBytes(UTF_8));

    var id =
        new DeduplicationKey.EventId(
            7, "purchase", "order-12345", Instant.ofEpochMilli(1_700_000_000_123L));
    assertThat(EventHashes.ofPostedId(id)).hasToString("b6576b14-8707-a379-a720-dc5d72f1d69f");
    assertThat(EventHashes.ofImportedId(id)).hasToString("94924b78-a301-8664-cadb-a5629b0be0e6");
    assertThat(EventHashes.ofIdAlone(7, "order-12345"))
        .hasToString("e5c4b522-2a65-7b05-a381-ea5e866bf9a7");
    assertThat(key).hasToString("f4cbd5c6-5d0a-b596-5aa9-2ae25dfa7ccd");
    assertThat(body).hasToString("4f53cda1-8c2b-aa0c-0354-bb5f9a3ecbe5");
    assertThat(EventHashes.ofEntry(key, body, 3))
        .hasToString("7ea499d7-8dfd-6251-0a66-6f858bce0214");
    assertThat(EventHashes.ofImportedRow(7, "abc"))
        .hasToString("237a64d5-c4cd-4f07-9373-01e0c6d760c4");
  }
}
