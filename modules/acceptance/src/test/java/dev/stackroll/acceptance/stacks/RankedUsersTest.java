package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.model.Event;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.EventColumns;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A ranking counts and sorts users from the rows' sketches, as it would from raw events. */
@Tag("stores")
class RankedUsersTest extends RankedProject {
  /** One user who comes back each day gives a stack the highest bound, and the fewest users. */
  @Test
  void theSortByUsersLooksPastStacksWhoseUsersRepeat() {
    for (String stack : List.of("one", "two", "three", "four")) {
      post(
          IntStream.range(0, 4)
              .mapToObj(day -> event(stack, day * 24, "ann"))
              .toArray(ObjectNode[]::new));
    }
    post(event("cart", 0, "ann"), event("cart", 24, "bob"), event("cart", 48, "cy"));
    post(event("login", 0, "ann"), event("login", 0, "bob"));
    server.copyRollups();
    deleteRawEvents(Condition.always());

    for (String filter : List.of("", BY_FACETS, "status:fixed OR " + BY_FACETS)) {
      ApiReply page =
          admin.get(
              project.path("stack-rollups"), "filter", filter, "sort", "-users", "limit", "1");
      ApiReply next = admin.follow(page, "next");
      assertThat(page.column("title")).containsExactly("cart");
      assertThat(next.column("title")).containsExactly("login");
      assertThat(admin.follow(next, "previous").column("users")).containsExactly("3");
    }
  }

  @Test
  void theUsersOfAnHourThatIsStillFillingAreReadFromRows() {
    post(eventOfNow("cart", "ann"), eventOfNow("cart", "ann"), eventOfNow("cart", "bob"));
    assertRanking("cart 3 2 of 2");

    deleteRawEvents(Condition.is(EventColumns.USER_HASH, Event.hashOfUser("bob")));
    assertThat(ranking("")).containsExactly("cart 2 2 of 2");
  }

  @Test
  void usersAreExactToTenThousandAcrossDaysAndCloseBeyond() {
    post(
        IntStream.range(0, 12_000)
            .mapToObj(n -> event("cart", n % 4 * 24, "user" + n % 9_001))
            .toArray(ObjectNode[]::new));
    post(
        IntStream.range(0, 3_000)
            .mapToObj(n -> event("login", n % 4 * 24, "other" + n))
            .toArray(ObjectNode[]::new));
    server.copyRollups();

    ApiReply page = admin.get(project.path("stack-rollups"));
    assertThat(page.column("users")).containsExactly("9001", "3000");
    assertThat(Long.parseLong(page.column("total_users").get(0)))
        .isCloseTo(12_001, Assertions.withinPercentage(1.2));
  }

  /** The bounds of the small stacks tell nothing, so a page that reaches them reads raw events. */
  @Test
  void everyPageOfTheSortByUsersGivesAStackTheSameEstimate() {
    post(
        IntStream.range(0, 11_000)
            .mapToObj(n -> event("cart", n % 2 * 24, "user" + n))
            .toArray(ObjectNode[]::new));
    post(event("login", 0, "ann"), event("login", 0, "bob"), event("login", 0, "cy"));
    post(
        IntStream.range(0, 2 * 230)
            .mapToObj(n -> event("small" + n / 2, n % 2 * 24, "ann"))
            .toArray(ObjectNode[]::new));
    server.copyRollups();

    String path = project.path("stack-rollups");
    String estimate = admin.get(path, "sort", "-users", "limit", "1").column("users").get(0);
    ApiReply page = admin.get(path, "sort", "-users", "limit", "100");
    assertThat(page.column("users")).startsWith(estimate, "3", "1");
    ApiReply second = admin.follow(page, "next");
    assertThat(
            Stream.of(page, second, admin.follow(second, "next"))
                .flatMap(each -> each.column("id").stream()))
        .doesNotHaveDuplicates()
        .hasSize(232);
  }

  @Test
  void aPageWithTooManyUsersToListAtOnceIsStillReadFromRows() {
    post(
        IntStream.range(0, 2_600)
            .mapToObj(n -> event("cart", 0, "user" + n))
            .toArray(ObjectNode[]::new));
    post(
        IntStream.range(0, 100)
            .mapToObj(n -> event("small" + n, 48, "ann"))
            .toArray(ObjectNode[]::new));
    server.copyRollups();
    deleteRawEvents(Condition.is(EventColumns.USER_HASH, Event.hashOfUser("ann")));

    // The range starts within the large stack's hour, whose users must therefore be listed.
    ApiReply page =
        admin.get(
            project.path("stack-rollups"),
            "limit",
            "100",
            "time",
            then + ".." + then.plus(Duration.ofDays(4)));
    assertThat(page.column("users")).hasSize(100).startsWith("2600", "1");
  }

  @Test
  void theSortByUsersTakesEveryFigureFromTheSameEvents() {
    post(eventOfNow("cart", "ann"), eventOfNow("cart", "bob"));
    try (var stores = new DirectStoreAccess(server)) {
      // As if the second event were indexed but not yet flushed.
      stores.sql("UPDATE stack_rollups SET total = 1 WHERE %s", ofProject());
    }

    assertThat(admin.get(project.path("stack-rollups"), "sort", "-users").column("total"))
        .containsExactly("2");
  }
}
