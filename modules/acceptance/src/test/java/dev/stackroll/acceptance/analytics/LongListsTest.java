package dev.stackroll.acceptance.analytics;

import static dev.stackroll.acceptance.analytics.AnalyticsProject.at;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The pages are so long that a few thousand of them outgrow what a query reads at once. */
@Tag("stores")
class LongListsTest {
  private static final int PAGES = 8_500;
  private static final int GONE_PAGES = 40;
  private static final String PADDING = "x".repeat(1_900);
  private static final LocalDate DAY = AnalyticsProject.daysAgo(3);

  /** It starts within an hour, so that the first sales come from raw events. */
  private static final String RANGE = at(DAY, "09:30") + ".." + at(DAY.plusDays(1), "00:00");

  /** UTF-16 and UTF-8 order the last two of these differently. */
  private static final List<String> FOLDERS = List.of("a", "é", "\uFB01", "\uD83D\uDE00");

  /** Most pages tie at one buyer. Only the first folder sells in yen, which fewer rows have. */
  private record Page(int number) {
    String name() {
      return "/" + FOLDERS.get(number % FOLDERS.size()) + "/" + number;
    }

    int buyers() {
      return number % 2_000 == 1_234 ? 2 + number / 2_000 : 1;
    }

    boolean isInYen() {
      return number % FOLDERS.size() == 0;
    }

    double price() {
      return number * 31 % 1_000 + (isInYen() ? 5_000 : 1);
    }
  }

  private static final AnalyticsProject SHOP = shop();

  private static AnalyticsProject shop() {
    var shop = new AnalyticsProject("UTC");
    pages(0, PAGES).forEach(page -> sell(shop, page, at(DAY, "09:30").plusSeconds(page.number())));
    pages(PAGES - 2_000, PAGES + GONE_PAGES)
        .filter(page -> page.number() >= PAGES || page.buyers() > 1)
        .forEach(page -> sell(shop, page, at(DAY, "01:00")));
    return shop.flush();
  }

  private static void sell(AnalyticsProject shop, Page page, Instant time) {
    for (int buyer = 0; buyer < page.buyers(); buyer++) {
      shop.event(
          "sale",
          "buyer" + buyer,
          time,
          Map.of("revenue", page.price()),
          "page",
          page.name() + PADDING,
          "dimensions.currency",
          page.isInYen() ? "JPY" : "EUR");
    }
  }

  private static Stream<Page> pages(int first, int past) {
    return IntStream.range(first, past).mapToObj(Page::new);
  }

  @Test
  void theLeadersAreFoundAmongPagesThatTieInRowsAndRawEventsAlike() {
    JsonNode reply = SHOP.agreed(sales("order_by", "-visitors", "skip", 2));

    assertThat(AnalyticsProject.sources(reply)).contains("raw", "hour");
    assertThat(names(reply)).isEqualTo(first(comparing(Page::buyers).reversed(), 2));
    assertThat(reply.get("total_rows").intValue()).isEqualTo(PAGES);
    assertThat(reply.at("/totals/visitors").intValue()).isEqualTo(5);
  }

  @Test
  void anyOrderGivesItsFirstRows() {
    assertThat(names(SHOP.query(sales("order_by", "visitors"))))
        .isEqualTo(first(comparing(Page::buyers), 0));
    assertThat(names(SHOP.query(sales("order_by", "-page"))))
        .isEqualTo(first(comparing((Page page) -> page.name() + PADDING).reversed(), 0));
  }

  @Test
  void theCurrencyThatMostRowsOfTheWholeListHaveDecides() {
    Comparator<Page> byEuros =
        comparingDouble(page -> page.isInYen() ? 0 : page.price() * page.buyers());

    assertThat(names(SHOP.query(sales("order_by", "-sum:revenue"))))
        .isEqualTo(first(byEuros.reversed(), 0));
  }

  @Test
  void aComparisonAlsoCountsThePagesThatAreGone() {
    JsonNode reply = SHOP.query(sales("order_by", "-visitors", "compare", "previous-period"));

    assertThat(names(reply)).isEqualTo(first(comparing(Page::buyers).reversed(), 0));
    assertThat(reply.get("total_rows").intValue()).isEqualTo(PAGES + GONE_PAGES);
    assertThat(reply.at("/rows/0/previous/values/visitors").intValue()).isEqualTo(5);
    assertThat(reply.at("/rows/1/previous/values/visitors").intValue()).isZero();
  }

  private static Object[] sales(Object... more) {
    List<String> metrics = List.of("visitors", "sum:revenue");
    return Stream.concat(
            Stream.of(
                "event",
                "sale",
                "time",
                RANGE,
                "group_by",
                "page",
                "metrics",
                metrics,
                "limit",
                10),
            Stream.of(more))
        .toArray();
  }

  private static List<String> first(Comparator<Page> order, int skipped) {
    return pages(0, PAGES)
        .sorted(order.thenComparing(page -> page.name() + PADDING))
        .skip(skipped)
        .limit(10)
        .map(Page::name)
        .toList();
  }

  private static List<String> names(JsonNode reply) {
    return reply
        .get("rows")
        .valueStream()
        .map(row -> row.at("/dimensions/page").asText().replace(PADDING, ""))
        .toList();
  }
}
