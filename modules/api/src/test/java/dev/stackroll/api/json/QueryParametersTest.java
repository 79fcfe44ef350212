package dev.stackroll.api.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.schema.Property;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueryParametersTest {
  @InQuery
  record Window(@Property(min = 0, byDefault = "3") int skip) {}

  @InQuery
  record Search(String filter, @Property(alsoSpelt = "tags") List<String> tag, Window window) {}

  @Test
  void namesMatchInAnyCaseAndABlankValueIsNone() {
    assertThat(
            read(
                Map.of(
                    "FILTER", List.of("a", " "), "tags", List.of("x", "y"), "skip", List.of(""))))
        .isEqualTo(new Search("a", List.of("x", "y"), new Window(3)));
  }

  @Test
  void twoValuesOrABadNumberAreRefused() {
    assertThatThrownBy(() -> read(Map.of("filter", List.of("a", "b"))))
        .hasMessageContaining("filter is given more than once");
    assertThatThrownBy(() -> read(Map.of("skip", List.of("-1"))))
        .hasMessageContaining("skip must be a whole number from 0");
  }

  private static Search read(Map<String, List<String>> values) {
    return new QueryParameters(values).read(Search.class);
  }
}
