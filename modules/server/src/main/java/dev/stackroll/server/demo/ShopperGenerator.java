package dev.stackroll.server.demo;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Draws one day's visitors, none of them twice. */
final class ShopperGenerator {
  private static final double SIGNED_IN_SHARE = 0.4;
  private static final int CUSTOMERS_PER_DAILY_SESSION = 7;
  private static final int FIRST_CUSTOMER = 1001;

  /**
   * Someone at a browser.
   *
   * @param customer null unless they are signed in
   */
  record Shopper(@Nullable String customer, String address, String agent, DemoShop.Place place) {}

  private final DemoShop shop;
  private final DemoRandom random;
  private final int customers;
  private final Set<Integer> seen = new HashSet<>();

  ShopperGenerator(DemoShop shop, DemoRandom random, int sessionsPerDay) {
    this.shop = shop;
    this.random = random;
    customers = sessionsPerDay * CUSTOMERS_PER_DAILY_SESSION;
  }

  Shopper next() {
    // Squaring makes some customers come back far more often than others.
    int number = FIRST_CUSTOMER + (int) (Math.pow(random.between(0, 1), 2) * customers);
    return random.chance(SIGNED_IN_SHARE) && seen.add(number)
        ? shopper("customer-" + number, new DemoRandom(number))
        : shopper(null, random);
  }

  /** A customer's own seed gives them the same browser and place each time. */
  private Shopper shopper(@Nullable String customer, DemoRandom own) {
    String address = "2001:db8:%x:%x::1".formatted(own.below(1 << 16), own.below(1 << 16));
    return new Shopper(
        customer, address, own.weighted(shop.browsers()).agent(), own.weighted(shop.places()));
  }
}
