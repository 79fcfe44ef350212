package dev.stackroll.acceptance.journeys;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A shop with more visitors and events than any one reply of the engine holds. */
abstract class Crowd {
  static final int VISITORS = 12_000;
  private static final int EVENTS_OF_THE_ROBOT = 51_000;
  private static final List<String> NAMES =
      List.of(
          "pageview",
          "pageview",
          "pageview",
          "pageview",
          "cart",
          "cart",
          "purchase",
          KnownEvent.ERROR);

  /** It takes long to send, and no test changes it. */
  private static final Supplier<JourneyProject> SHOP =
      Suppliers.memoize(() -> JourneyProject.of(crowd()));

  final JourneyProject shop = SHOP.get();
  final EventMatcher view = EventMatcher.of("pageview");
  final EventMatcher cart = EventMatcher.of("cart");
  final EventMatcher purchase = EventMatcher.of("purchase");
  final EventMatcher timeout =
      new EventMatcher(
          Map.of("stack", shop.stack("Timeout")),
          deed -> deed.isError() && deed.detail().equals("Timeout"));

  private static List<KnownEvent> crowd() {
    var random = new SplittableRandom(1);
    List<KnownEvent> deeds = new ArrayList<>();
    for (int visitor = 1; visitor <= VISITORS; visitor++) {
      for (int visit = 0; visit < 3 && (visit == 0 || random.nextInt(3) == 0); visit++) {
        var deed =
            new KnownEvent(
                visitor,
                visit,
                JourneyProject.START.plusSeconds(4L * 3600 * visit + random.nextInt(3600)),
                "pageview",
                "/" + random.nextInt(3),
                "site" + random.nextInt(4),
                "1." + random.nextInt(2),
                0);
        deeds.add(deed);
        for (int more = random.nextInt(8); more > 0; more--) {
          String name = NAMES.get(random.nextInt(NAMES.size()));
          deed =
              deed.then(
                  60 * random.nextInt(3),
                  name,
                  name.equals(KnownEvent.ERROR)
                      ? (random.nextBoolean() ? "Timeout" : "Overflow")
                      : "/" + random.nextInt(3),
                  random.nextInt(20));
          deeds.add(deed);
        }
      }
    }
    var robot = new KnownEvent(0, 0, JourneyProject.START, "pageview", "/0", "site0", "1.0", 0);
    deeds.add(robot.then(0, "purchase", "/0", 0));
    deeds.addAll(Collections.nCopies(EVENTS_OF_THE_ROBOT, robot));
    deeds.add(robot.then(0, "cart", "/0", 19));
    return deeds;
  }

  Predicate<KnownEvent> segment(Function<KnownEvent, Object> scope, EventMatcher choice) {
    Set<Object> members =
        shop.deeds().stream().filter(choice.test()).map(scope).collect(Collectors.toSet());
    return deed -> members.contains(scope.apply(deed));
  }
}
