package dev.stackroll.bench.reports;

import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Seeded visits to one site. Two in five are by someone who came before, from the same country and
 * device; 45% see one page, and the others four on average.
 */
final class SiteAudience {
  static final int PAGES = 2_000;
  static final int SOURCES = 200;
  static final int COUNTRIES = 100;
  static final String SIGNUP = "signup";
  static final String PURCHASE = "purchase";

  private static final List<String> CHANNELS =
      List.of("Organic Search", "Referral", "Organic Social", "Referral", "Email");
  private static final List<List<String>> DEVICES =
      List.of(
          List.of("Chrome", "Windows", "Desktop"),
          List.of("Safari", "iOS", "Mobile"),
          List.of("Chrome", "Android", "Mobile"),
          List.of("Chrome", "macOS", "Desktop"),
          List.of("Safari", "macOS", "Desktop"),
          List.of("Edge", "Windows", "Desktop"),
          List.of("Firefox", "Linux", "Desktop"),
          List.of("Safari", "iOS", "Tablet"));

  private final RandomGenerator random = new SplittableRandom(1);
  private final ZipfDistribution pages = new ZipfDistribution(PAGES, 1);
  private final ZipfDistribution sources = new ZipfDistribution(SOURCES, 1.2);
  private final ZipfDistribution countries = new ZipfDistribution(COUNTRIES, 1.2);
  private final ZipfDistribution devices = new ZipfDistribution(DEVICES.size(), 1);
  private int people;

  static String page(int rank) {
    return rank == 0 ? "/" : "/articles/how-to-do-thing-" + rank;
  }

  static String source(int rank) {
    return rank == 0 ? "Direct" : "site-" + rank + ".example";
  }

  /** A visit that starts on the day, most likely around noon. */
  List<TrackedEvent> visit(Instant day) {
    int person = person();
    var identity = new VisitorIdentity("person-" + person, null, null);
    Map<String, String> dimensions = dimensionsOf(person);
    Instant time = day.plusMillis(random.nextLong(43_200_000) + random.nextLong(43_200_000));
    List<TrackedEvent> events = new ArrayList<>();
    do {
      dimensions.put(Dimensions.PAGE, page(pages.draw(random)));
      events.add(
          new TrackedEvent(
              new Hit(Hit.PAGEVIEW, time, true, 1, dimensions, Map.of()), identity, null));
      time = time.plusMillis(2_000 + (long) (60_000 * random.nextExponential()));
    } while (random.nextDouble() < (events.size() == 1 ? 0.55 : 2 / 3.0));
    double outcome = random.nextDouble();
    if (outcome < 0.05) {
      Hit goal =
          outcome < 0.02
              ? new Hit(
                  PURCHASE,
                  time,
                  true,
                  1,
                  dimensions,
                  Map.of("amount", random.nextInt(500, 20_000) / 100.0))
              : new Hit(SIGNUP, time, true, 1, dimensions, Map.of());
      events.add(new TrackedEvent(goal, identity, null));
    }
    return events;
  }

  /** Those who came lately are the likeliest to come again. */
  private int person() {
    return people > 0 && random.nextInt(5) < 2
        ? (int) ((people - 1) * (1 - Math.pow(random.nextDouble(), 4)))
        : people++;
  }

  private Map<String, String> dimensionsOf(int person) {
    var own = new SplittableRandom(person);
    int country = countries.draw(own);
    List<String> device = DEVICES.get(devices.draw(own));
    int source = sources.draw(random);
    Map<String, String> dimensions =
        new HashMap<>(
            Map.of(
                Dimensions.HOSTNAME,
                "shop.example",
                "country",
                Character.toString('A' + country / 10) + Character.toString('A' + country % 10),
                "browser",
                device.get(0),
                "os",
                device.get(1),
                "device",
                device.get(2),
                "source",
                source(source),
                "referrer",
                source == 0 ? "" : source(source),
                "channel",
                source == 0 ? "Direct" : CHANNELS.get((source - 1) % CHANNELS.size())));
    if (source % CHANNELS.size() == 0 && source > 0) {
      dimensions.putAll(
          Map.of(
              "utm_source",
              source(source),
              "utm_medium",
              "email",
              "utm_campaign",
              "issue-" + people / 20_000));
    }
    return dimensions;
  }
}
