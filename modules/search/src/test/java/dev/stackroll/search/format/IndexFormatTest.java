package dev.stackroll.search.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch._types.mapping.TypeMapping;
import co.elastic.clients.json.JsonpUtils;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.stackroll.model.Json;
import dev.stackroll.search.format.IndexFormat.Step;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexFormatTest {
  /** Add a line for each new format. Never change the line of one that has been released. */
  private static final Map<Integer, String> FINGERPRINTS =
      Map.of(
          1,
          "d73d911a2e2e6271",
          2,
          "09f8ea7be4a689de",
          3,
          "13207de82db45be8",
          4,
          "cfeff70c8c6b4fca");

  @Test
  void aMappingChangesOnlyTogetherWithTheFormat() {
    int format = IndexFormat.CURRENT.number();

    assertThat(fingerprintOf(IndexFormat.CURRENT))
        .as(
            "The mappings of format %d. Existing indices refuse a new field until a step in"
                + " IndexFormat.CURRENT upgrades them: add one, and then its line in FINGERPRINTS",
            format)
        .isEqualTo(FINGERPRINTS.get(format));
  }

  @Test
  void aNewColumnChangesTheFingerprint() {
    var wider = EventColumns.TABLE.plus("new", Column.Kind.EXACT, event -> null);

    assertThat(fingerprintOf(new IndexFormat(IndexFormat.CURRENT.steps(), wider)))
        .isNotEqualTo(fingerprintOf(IndexFormat.CURRENT));
  }

  @Test
  void theStepsAreNumberedWithoutAGap() {
    assertThat(IndexFormat.CURRENT.steps())
        .map(Step::format)
        .isEqualTo(IntStream.rangeClosed(2, FINGERPRINTS.size()).boxed().toList());
  }

  /** The order in which fields are declared makes no difference. */
  private static String fingerprintOf(IndexFormat format) {
    List<String> settings =
        Map.of(
                "events", format.eventMapping(),
                "hits", format.hitMapping(),
                "stacks", format.stackMapping(),
                "rollups", format.rollupMapping())
            .entrySet()
            .stream()
            .flatMap(index -> leaves(index.getKey(), toJson(index.getValue())))
            .sorted()
            .toList();
    return Hashing.sha256().hashString(settings.toString(), UTF_8).toString().substring(0, 16);
  }

  private static JsonNode toJson(TypeMapping mapping) {
    return Json.read(JsonpUtils.toJsonString(mapping, new JacksonJsonpMapper()));
  }

  private static Stream<String> leaves(String path, JsonNode node) {
    return node.isObject()
        ? node.propertyStream().flatMap(each -> leaves(path + "." + each.getKey(), each.getValue()))
        : Stream.of(path + "=" + node);
  }
}
