package dev.stackroll.search.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.Signature;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.rollup.coverage.UncopiedRollups;
import dev.stackroll.rollup.rows.OccurrenceTally;
import dev.stackroll.rollup.rows.RowBucket;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins the stored documents. A change here needs a new format and a migration. */
class DocumentsTest {
  private static final String EVENT =
      """
      {"type":"error","date":"1970-01-01T02:00:01+02:00","message":"No Stock!","tags":["A","b:C"],\
      "count":3,"geo":"1.5,-2","release":"01.2","data":{"N":1,"@level":"Error",\
      "@user":{"identity":"hello","data":{"email":"A@b.c"}},"@error":{"type":"a.Outer","inner":{"type":"b.Inner","code":"7"}}}}\
      """;

  @Test
  void anEventDocumentIsPinnedAndReadsBack() {
    var stored =
        new StoredEvent(
            "e1", 7, "s1", Instant.ofEpochMilli(2_000), true, EventJson.read(Json.read(EVENT)));
    var document = (ObjectNode) Json.read(EventColumns.TABLE.document(stored));

    assertThat(EventColumns.read(document)).isEqualTo(stored);
    assertThat(document.remove("payload").asText()).isEqualTo(EVENT);
    // The user hash is the published MurmurHash3 of "hello".
    assertThat(document)
        .isEqualTo(
            Json.read(
                """
                {"id":"e1","project_id":"7","stack_id":"s1","date":1000,"arrival":2000,"opened_stack":true,
                 "count":3,"type":"error","message":"no stock","tags":["a","b:c"],
                 "release":["01.2","1.2"],
                 "level":"error","data":["n\\u001et1","n\\u001enbff0000000000000"],
                 "error_type":["a outer","b inner"],"error_code":"7","user_hash":-3758069500696749310,
                 "user":["hello","a@b.c","a","b.c"],"user_words":["hello","a b c"],
                 "latitude":1.5,"longitude":-2.0}
                """));
  }

  @Test
  void aStackDocumentIsPinned() {
    var signature = new Signature(Map.of("Type", "log"));
    var stack =
        new Stack(
            "s1",
            7,
            "log",
            "No Stock!",
            signature.hash(),
            signature,
            new Stack.Triage(
                StackStatus.FIXED, Instant.ofEpochMilli(5), "V2", null, true, List.of("http://A")),
            new Stack.Counters(
                9,
                Instant.ofEpochMilli(1),
                Instant.ofEpochMilli(2),
                "V1",
                null,
                List.of("A", "b"),
                List.of(new EnvironmentStart("QA", 1, "V01", 1))),
            Instant.ofEpochMilli(3),
            Instant.ofEpochMilli(4),
            false,
            12);

    assertThat(Json.read(StackColumns.TABLE.document(stack)))
        .isEqualTo(
            Json.read(
                """
                {"stack_id":"s1","stack_project_id":"7","stack_live":true,"stack_type":"log",
                 "stack_title":"no stock","stack_signature":"%s","stack_created":3,"stack_updated":4,
                 "stack_status":"fixed","stack_fixed_at":5,"stack_fixed_in":"v2","stack_critical":true,
                 "stack_links":"http://A","stack_total":9,
                 "stack_first_by_environment":"qa\\u001ed8000000000000001",
                 "stack_first_release_by_environment":"qa\\u001etv01","stack_first":1,"stack_last":2,
                 "stack_first_release":"v1","stack_tags":["a","b"]}
                """
                    .formatted(signature.hash())));
  }

  @Test
  void aRollupDocumentIsPinned() {
    var hour = new RowBucket(RollupTier.HOUR, Instant.EPOCH);
    var tally = new OccurrenceTally(9, Instant.ofEpochMilli(1), Instant.ofEpochMilli(2));
    var row = new UncopiedRollups.ChangedRow(7, hour, hour.span(ZoneOffset.UTC), "s1", tally);
    var facet =
        new Facet(List.of(List.of("error"), List.of("qa"), List.of(), List.of("1.02", "1.2")));

    assertThat(
            Json.read(
                RollupColumns.TABLE.document(
                    new RollupColumns.Document(row, true, facet, tally, 4))))
        .isEqualTo(
            Json.read(
                """
                {"granularity":"hour","project_id":"7","stack_id":"s1","count":9,"date":1,"last_date":2,
                 "user_count":4,"facet_granularity":"hour","facet_id":-7501593101320918840,
                 "type":"error","environment":"qa","release":["1.02","1.2"]}
                """));
  }
}
