package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.CaseRunner.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import java.util.List;
import java.util.function.Function;

/** Holds the pages of a list, with their links and counts, to the rows that the oracle expects. */
record PageChecker<T>(ApiClient api, Function<JsonNode, T> read, List<T> expected) {
  static PageChecker<String> ofIds(ApiClient api, List<String> expected) {
    return new PageChecker<>(api, row -> row.required("id").asText(), expected);
  }

  void assertFirstPage(ApiReply page, int limit) {
    assertPage(page, 0, Math.min(limit, expected.size()));
  }

  /**
   * Follows {@code next} to the last row, then {@code previous} with another limit to the first.
   */
  void assertThereAndBack(ApiReply first, int limit, int limitBack) {
    ApiReply page = first;
    int start = 0;
    assertFirstPage(page, limit);
    while (start + limit < expected.size()) {
      start += limit;
      page = api.follow(page, "next");
      assertPage(page, start, Math.min(start + limit, expected.size()));
    }
    while (start > 0) {
      int end = start;
      start = Math.max(0, end - limitBack);
      page = api.get(withLimit(page.link("previous").orElseThrow(), limitBack));
      assertPage(page, start, end);
    }
  }

  static String withLimit(String link, int limit) {
    return link.replaceFirst("(?<=[?&]limit=)\\d+", Integer.toString(limit));
  }

  private void assertPage(ApiReply page, int start, int end) {
    String name = "The page from row " + start;
    assertSameRows(name, page.rows().stream().map(read).toList(), expected.subList(start, end));
    assertThat(page.link("previous").isPresent()).as(name + " links back").isEqualTo(start > 0);
    assertThat(page.link("next").isPresent())
        .as(name + " links on")
        .isEqualTo(end < expected.size());
    assertThat(page.header("X-Result-Count"))
        .as(name + " counts all rows")
        .contains(Integer.toString(expected.size()));
  }
}
