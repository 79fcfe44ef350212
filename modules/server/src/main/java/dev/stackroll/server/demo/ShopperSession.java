package dev.stackroll.server.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.Hit;
import java.time.Instant;
import java.util.List;

/** Plays one shopper's session, with the faults that they meet during it. */
final class ShopperSession {
  static final String ADD_TO_CART = "add_to_cart";
  static final String SIGNUP = "signup";
  static final String PURCHASE = "purchase";
  static final String AMOUNT = "amount";

  private static final String HOST = "shop.example.com";
  private static final String PRODUCT = "/products/*";
  private static final String ARTICLE = "/blog/*";
  private static final int MAX_BROWSED_PAGES = 12;

  private final DayRecorder recorder;
  private final DemoRandom random;
  private final ShopperGenerator.Shopper shopper;
  private final DemoShop.Source source;
  private final ShopperBreadcrumbs breadcrumbs = new ShopperBreadcrumbs();
  private Instant time;
  private String path = "";
  private double basket;
  private boolean hasLeft;

  ShopperSession(
      DayRecorder recorder,
      ShopperGenerator.Shopper shopper,
      DemoShop.Source source,
      Instant start) {
    this.recorder = recorder;
    this.shopper = shopper;
    this.source = source;
    random = recorder.random();
    time = start;
  }

  void play() {
    String page = random.oneOf(source.landings());
    for (int viewed = 1; ; viewed++) {
      browse(page);
      if (basket > 0 && continues(0.62)) {
        buy();
        return;
      }
      if (viewed == MAX_BROWSED_PAGES
          || !continues(viewed == 1 && page.equals(ARTICLE) ? 0.3 : 0.56)) {
        break;
      }
      page = nextPage(page);
    }
    offerSignup(0.015);
  }

  private String nextPage(String page) {
    return random.oneOf(
        switch (page) {
          case "/" -> List.of("/products", "/products", "/products", PRODUCT, ARTICLE);
          case "/products" -> List.of(PRODUCT);
          case PRODUCT -> List.of(PRODUCT, PRODUCT, PRODUCT, "/products", "/");
          default -> List.of(PRODUCT, ARTICLE, "/");
        });
  }

  private void browse(String page) {
    if (page.equals(PRODUCT)) {
      viewProduct(random.weighted(recorder.shop().products()));
    } else {
      view(page, page.equals(ARTICLE) ? "/blog/" + random.oneOf(recorder.shop().articles()) : page);
    }
  }

  private void viewProduct(DemoShop.Product product) {
    view(PRODUCT, "/products/" + product.name());
    if (continues(0.14 * source.intent())) {
      basket += product.price();
      breadcrumbs.click(time, "button.add-to-cart");
      breadcrumbs.request(time, "POST", "/api/cart");
      ObjectNode event = event(ADD_TO_CART);
      event.withObjectProperty("dimensions").put("product", product.name());
      track(event);
    }
  }

  private void buy() {
    view("/cart", "/cart");
    if (!continues(0.7)) {
      return;
    }
    breadcrumbs.click(time, "a.to-checkout");
    view("/checkout", "/checkout");
    offerSignup(0.2);
    if (continues(0.64)) {
      ObjectNode event = event(PURCHASE);
      event
          .withObjectProperty("dimensions")
          .put("payment", random.oneOf(recorder.shop().payments()));
      event.putObject("values").put(AMOUNT, basket);
      track(event);
      view("/thanks", "/thanks");
    }
  }

  private void offerSignup(double chance) {
    if (shopper.customer() == null && continues(chance)) {
      ObjectNode event = event(SIGNUP);
      event.withObjectProperty("dimensions").put("plan", random.oneOf(recorder.shop().plans()));
      track(event);
    }
  }

  private boolean continues(double chance) {
    return !hasLeft && random.chance(chance);
  }

  private void view(String page, String nextPath) {
    boolean isLanding = path.isEmpty();
    breadcrumbs.navigation(time, isLanding ? nextPath : path, nextPath);
    path = nextPath;
    ObjectNode event = event(Hit.PAGEVIEW);
    if (isLanding) {
      event.put("referrer", source.referrer());
      event.put("url", url() + (source.query() == null ? "" : "?" + source.query()));
      DemoShop.Place place = shopper.place();
      event
          .withObjectProperty("dimensions")
          .put("country", place.country())
          .put("region", place.region())
          .put("city", place.city());
    }
    track(event);
    meetFaults(page);
    // Most pages are left soon, and a few are read for minutes.
    time = time.plusMillis((long) (8_000 * Math.pow(20, random.between(0, 1))));
  }

  private void meetFaults(String page) {
    for (ShopService service : recorder.services()) {
      for (DemoFault fault : service.faults()) {
        if (fault.canStrike(page, shopper.agent(), recorder.release())
            && random.chance(fault.perMille() / 1_000)) {
          // Some people try again, and fail again.
          do {
            time = time.plusMillis(200 + random.below(5_000));
            recorder.recordFault(service, fault, time, this::addCircumstances);
          } while (random.chance(0.35));
          hasLeft |= random.chance(fault.drivesAway());
        }
      }
    }
  }

  private void addCircumstances(ObjectNode event) {
    ObjectNode data = event.put("environment", "production").withObjectProperty("data");
    if (shopper.customer() != null) {
      data.putObject("@user").put("identity", shopper.customer());
    }
    data.putObject("@request")
        .put("http_method", "GET")
        .put("is_secure", true)
        .put("host", HOST)
        .put("path", path)
        .put("client_ip_address", shopper.address())
        .put("user_agent", shopper.agent());
    DemoShop.Place place = shopper.place();
    data.putObject("@location")
        .put("country", place.country())
        .put("level1", place.region())
        .put("locality", place.city());
    data.put("basket_value", basket).set("breadcrumbs", breadcrumbs.toJson());
  }

  private ObjectNode event(String name) {
    ObjectNode event =
        Json.object()
            .put("name", name)
            .put("url", url())
            .put("visitor", shopper.customer())
            .put("ip", shopper.address())
            .put("user_agent", shopper.agent());
    event.putObject("dimensions").put("release", recorder.release());
    return event;
  }

  private String url() {
    return "https://" + HOST + path;
  }

  private void track(ObjectNode event) {
    recorder.track(time, event);
    time = time.plusMillis(300 + random.below(900));
  }
}
