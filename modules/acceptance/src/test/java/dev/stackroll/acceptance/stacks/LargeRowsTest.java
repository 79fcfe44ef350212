package dev.stackroll.acceptance.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each list is a little over one page of 8 MiB. Its text takes three bytes a character. */
@Tag("stores")
class LargeRowsTest {
  private static final ApiClient admin = TestServer.shared().admin();
  private static final int PAGE_BYTES = 8 << 20;

  private final TestProject project = admin.createProject();
  private final Instant start = TestServer.shared().clock().instant().minusSeconds(3_600);

  @Test
  void pagesOfLargeEventsEndEarlyAndGiveEachEventOnce() {
    List<String> numbers = numbersUpTo(50);
    send("events", numbers.size(), this::largeEvent);
    String stack = admin.get(project.path("stacks")).column("id").get(0);

    assertPages(project.path("events"), "date", "message", numbers);
    assertPages("stacks/" + stack + "/events", "-date", "message", Lists.reverse(numbers));
    assertThat(download("export").stream().map(line -> Json.read(line).get("message").asText()))
        .isEqualTo(numbers);
    assertThat(download("export", "format", "csv")).hasSize(1 + numbers.size());
  }

  @Test
  void pagesOfLargeStacksEndEarlyAndGiveEachStackOnce() {
    List<String> totals = numbersUpTo(500);
    send("events", totals.size(), this::eventOfLargeStack);

    assertPages(project.path("stacks"), "total_occurrences", "total_occurrences", totals);
    assertPages(project.path("stack-rollups"), "-total", "total", Lists.reverse(totals));
    assertThat(download("stack-rollups", "format", "csv")).hasSize(1 + totals.size());
  }

  @Test
  void anExportOfLargeTrackedEventsGivesEachOnce() {
    List<String> numbers = numbersUpTo(200);
    send("track", numbers.size(), this::largeTrackedEvent);

    assertThat(download("export", "kind", "tracked"))
        .map(line -> Json.read(line).get("name").asText())
        .isEqualTo(numbers);
  }

  private ObjectNode largeEvent(int number) {
    ObjectNode event = SampleEvents.named("large", start.plusSeconds(number));
    IntStream.range(0, 4).forEach(i -> event.withArrayProperty("texts").add(wide(15_000)));
    return event.put("message", Integer.toString(number));
  }

  private ObjectNode eventOfLargeStack(int number) {
    ObjectNode event = SampleEvents.named(number + wide(990), start).put("count", number);
    IntStream.range(0, 50).forEach(i -> event.withArrayProperty("tags").add(i + wide(98)));
    return event;
  }

  private ObjectNode largeTrackedEvent(int number) {
    ObjectNode event = Json.object().put("name", Integer.toString(number));
    IntStream.range(0, 32)
        .forEach(i -> event.withObjectProperty("dimensions").put("d" + i, wide(500)));
    return event.put("date", start.plusSeconds(number).toString());
  }

  private void send(String route, int events, IntFunction<ObjectNode> event) {
    for (List<ObjectNode> post :
        Lists.partition(IntStream.rangeClosed(1, events).mapToObj(event).toList(), 25)) {
      admin.post(project.path(route), post).expect(202);
    }
    admin.flush();
  }

  /** Follows the links to the end of the list, and from there back to its start. */
  private static void assertPages(String path, String sort, String field, List<String> expected) {
    List<ApiReply> forwards = admin.pages(path, "sort", sort, "limit", "1000");
    List<ApiReply> backwards = new ArrayList<>(List.of(Iterables.getLast(forwards)));
    while (backwards.get(0).link("previous").isPresent()) {
      backwards.add(0, admin.follow(backwards.get(0), "previous").expect(200));
    }

    assertThat(forwards).hasSize(2);
    assertThat(forwards.get(0).body().getBytes(UTF_8).length)
        .isBetween(PAGE_BYTES / 2, PAGE_BYTES + (1 << 20));
    assertThat(forwards).flatMap(page -> page.column(field)).isEqualTo(expected);
    assertThat(backwards).flatMap(page -> page.column(field)).isEqualTo(expected);
  }

  private List<String> download(String route, String... query) {
    return admin.get(project.path(route), query).expect(200).body().lines().toList();
  }

  private static List<String> numbersUpTo(int end) {
    return IntStream.rangeClosed(1, end).mapToObj(Integer::toString).toList();
  }

  private static String wide(int characters) {
    return "語".repeat(characters);
  }
}
