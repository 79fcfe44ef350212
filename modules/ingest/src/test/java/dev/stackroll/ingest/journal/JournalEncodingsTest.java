package dev.stackroll.ingest.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Ids;
import dev.stackroll.model.Signature;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.VisitorHashes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Stored data outlives releases. If one of these fails, mend the code and not the value. */
class JournalEncodingsTest {
  private static final String HEADER =
      "0000000000000007"
          + "0006474846222240"
          + "00000003"
          + "0000000000000009"
          + "fffffffffffffffe";
  private static final String RECORD_BYTES =
      HEADER
          + "01"
          + "0123456789abcdef01234567"
          + "03"
          + "0000019b76daa800"
          + "00004fe5"
          + "00000002"
          + "7b7d";
  private static final Instant DATE = Instant.parse("2026-01-01T00:00:00Z");
  private static final JournalRecord RECORD =
      record(
          new JournalRecord.Stacked(
              "0123456789abcdef01234567",
              true,
              true,
              DATE,
              LocalDate.parse("2025-12-31"),
              "{}".getBytes(UTF_8)));

  @Test
  void eachKindOfRecordIsPinned() {
    var hit = new Hit("é", DATE, true, 1, Map.of("b", "", "a", "x"), Map.of("v", 1.5));
    assertPinned(RECORD, RECORD_BYTES);
    assertPinned(
        record(new JournalRecord.Tracked(hit)),
        HEADER
            + "02"
            + "0002c3a9"
            + "0000019b76daa800"
            + "01"
            + "00000001"
            + ("0002" + "000161" + "000178" + "000162" + "0000")
            + ("0001" + "000176" + "3ff8000000000000"));
    assertPinned(record(new JournalRecord.Erasure()), HEADER + "03");
  }

  @Test
  void aRowIsOneBareLz4Block() {
    // 68 literals, 63 bytes repeated from 68 back, and the last 5 as literals.
    String block = "ff35" + RECORD_BYTES + "4400" + "2c" + "50" + RECORD_BYTES.substring(126);
    assertThat(new JournalRow(0, 1, 2, 1, 136, bytes(block)).records())
        .usingRecursiveComparison()
        .isEqualTo(List.of(RECORD, RECORD));
  }

  @Test
  void idsArePinned() {
    String signature = new Signature(Map.of("Type", "log")).hash();

    assertThat(signature).isEqualTo("17544066a5ab27b61b91d39697b4d172066297f9");
    assertThat(Ids.stackId(7, signature, 0)).isEqualTo("d96e2803a11335676af19cad");
    assertThat(Ids.eventId(RECORD.arrival(), 63, 258))
        .isEqualTo("6955b900" + "3f" + "00000000000102");
  }

  @Test
  void whatThisReleaseCannotReadIsRefusedAndNeverSkipped() {
    byte[] whole = bytes(RECORD_BYTES);

    assertThatThrownBy(() -> JournalRecordCodec.decode(2, whole)).hasMessageContaining("format 2");
    assertThatThrownBy(() -> JournalRecordCodec.decode(1, bytes(HEADER + "09")))
        .hasMessageContaining("kind 9");
    for (int length = 1; length < whole.length; length++) {
      byte[] truncated = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> JournalRecordCodec.decode(1, truncated))
          .hasMessageContaining("truncated");
    }
  }

  @Test
  void packedRowsHoldTheSameRecordsAtConsecutivePositions() {
    for (int seed = 0; seed < 30; seed++) {
      var random = new Random(seed);
      List<JournalRecord> records =
          Stream.generate(() -> randomRecord(random)).limit(1 + random.nextInt(40)).toList();
      List<JournalRecord> unpacked = new ArrayList<>();

      for (JournalRow row : JournalRow.pack(5, 100, records)) {
        assertThat(row.firstPosition()).isEqualTo(101 + unpacked.size());
        assertThat(row.rawBytes() <= JournalRow.TARGET_RAW_BYTES || row.recordCount() == 1)
            .isTrue();
        unpacked.addAll(row.records());
      }

      assertThat(unpacked)
          .as("seed %d", seed)
          .usingRecursiveComparison()
          .withEqualsForType(Arrays::equals, byte[].class)
          .isEqualTo(records);
    }
  }

  private static JournalRecord randomRecord(Random random) {
    byte[] json = new byte[random.nextInt(1 << random.nextInt(19))];
    random.nextBytes(json);
    return new JournalRecord(
        random.nextLong(),
        Instant.EPOCH.plus(random.nextLong(1L << 52), ChronoUnit.MICROS),
        random.nextInt(),
        new VisitorHashes(random.nextLong(), random.nextLong()),
        new JournalRecord.Stacked(
            Ids.stackId(1, "signature", random.nextInt()),
            random.nextBoolean(),
            random.nextBoolean(),
            Instant.ofEpochMilli(random.nextLong(1L << 42)),
            LocalDate.ofEpochDay(random.nextInt(-720_000, 2_900_000)),
            json));
  }

  private static JournalRecord record(JournalRecord.Body body) {
    return new JournalRecord(
        7, Instant.parse("2026-01-01T00:00:00.123456Z"), 3, new VisitorHashes(9, -2), body);
  }

  private static void assertPinned(JournalRecord record, String hex) {
    assertThat(JournalRecordCodec.encode(record)).isEqualTo(bytes(hex));
    assertThat(JournalRecordCodec.decode(1, bytes(hex)))
        .usingRecursiveComparison()
        .isEqualTo(List.of(record));
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}
