package dev.stackroll.server.demo;

import com.google.common.collect.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shop and its audience, as {@code shop.yaml} describes them.
 *
 * @param releases oldest first
 * @param weekdays how busy each day is, as {@code hours} says for each hour
 * @param payments a repeated entry is drawn more often, here and in the other lists of texts
 */
record DemoShop(
    List<Release> releases,
    List<Double> weekdays,
    List<Integer> hours,
    List<Product> products,
    List<String> articles,
    List<Source> sources,
    Campaign campaign,
    List<Place> places,
    List<Browser> browsers,
    List<String> payments,
    List<String> plans) {

  record Release(String name, int daysAgo) {}

  record Product(int weight, String name, double price) implements DemoRandom.Weighted {}

  /**
   * A place that sessions come from.
   *
   * @param intent how much likelier than others they are to add to the cart
   */
  record Source(
      int weight,
      double intent,
      @Nullable String referrer,
      @Nullable String query,
      List<String> landings)
      implements DemoRandom.Weighted {}

  /** The lift is the share of extra sessions on each day from its start. */
  record Campaign(int daysAgo, List<Double> lift, List<Source> sources) {
    double liftAt(int ago) {
      return ago <= daysAgo && daysAgo - ago < lift.size() ? lift.get(daysAgo - ago) : 0;
    }
  }

  record Place(int weight, String country, String region, String city)
      implements DemoRandom.Weighted {}

  record Browser(int weight, String agent) implements DemoRandom.Weighted {}

  static DemoShop read() {
    return DemoFiles.read("shop.yaml", DemoShop.class);
  }

  String releaseAt(int daysAgo) {
    return Lists.reverse(releases).stream()
        .filter(release -> release.daysAgo() >= daysAgo)
        .findFirst()
        .orElseThrow()
        .name();
  }
}
