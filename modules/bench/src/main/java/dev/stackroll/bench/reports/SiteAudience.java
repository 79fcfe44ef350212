package dev.stackroll.bench.reports;

import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Makes seeded sessions on one site. Up to two in five are by someone who came before, from the
 * same country and device; 45% see one page, and the others four on average.
 */
final class SiteAudience {
  static final String SIGNUP = "signup";
  static final String PURCHASE = "purchase";

  private static final List<String> CHANNELS =
      List.of("Organic Search", "Referral", "Organic Social", "Referral", "Email");
  private static final List<String> PLANS =
      List.of("basic", "basic", "basic", "plus", "plus", "pro");

  /** This is past the default timeout, so that the server finds the same sessions as were made. */
  private static final Duration LEAST_ABSENCE = Duration.ofMinutes(31);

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
  private final ZipfDistribution pages = new ZipfDistribution(2_000, 1);
  private final ZipfDistribution sources = new ZipfDistribution(200, 1.2);
  private final ZipfDistribution countries = new ZipfDistribution(100, 1.2);
  private final ZipfDistribution devices = new ZipfDistribution(DEVICES.size(), 1);
  private final List<Instant> lastSeen = new ArrayList<>();

  private static String page(int rank) {
    return rank == 0 ? "/" : "/articles/how-to-do-thing-" + rank;
  }

  static String source(int rank) {
    return rank == 0 ? "Direct" : "site-" + rank + ".example";
  }

  /** The session starts on the given day, most likely around noon. */
  List<TrackedEvent> nextSession(Instant day) {
    Instant time = day.plusMillis(random.nextLong(43_200_000) + random.nextLong(43_200_000));
    int person = nextPerson(time);
    var identity = new VisitorIdentity("person-" + person, null, null);
    Map<String, String> dimensions = dimensionsOf(person);
    List<TrackedEvent> events = new ArrayList<>();
    do {
      dimensions.put(Dimensions.PAGE, page(pages.draw(random)));
      events.add(
          new TrackedEvent(
              new Hit(Hit.PAGEVIEW, time, true, 1, dimensions, Map.of()), identity, null));
      time = time.plusMillis(2_000 + (long) (60_000 * random.nextExponential()));
    } while (random.nextDouble() < (events.size() == 1 ? 0.55 : 2 / 3.0));
    lastSeen.set(person, time);
    double outcome = random.nextDouble();
    if (outcome < 0.05) {
      String name = outcome < 0.02 ? PURCHASE : SIGNUP;
      Map<String, Double> values =
          name.equals(PURCHASE) ? Map.of("amount", random.nextInt(500, 20_000) / 100.0) : Map.of();
      dimensions.put("dimensions.plan", PLANS.get(random.nextInt(PLANS.size())));
      var goal = new Hit(name, time, true, 1, dimensions, values);
      events.add(new TrackedEvent(goal, identity, null));
    }
    return events;
  }

  /** Those who came lately are the likeliest to come again. */
  private int nextPerson(Instant time) {
    int people = lastSeen.size();
    if (people > 0 && random.nextInt(5) < 2) {
      int person = (int) ((people - 1) * (1 - Math.pow(random.nextDouble(), 4)));
      if (lastSeen.get(person).plus(LEAST_ABSENCE).isBefore(time)) {
        return person;
      }
    }
    lastSeen.add(time);
    return people;
  }

  private Map<String, String> dimensionsOf(int person) {
    var ofPerson = new SplittableRandom(person);
    int country = countries.draw(ofPerson);
    List<String> device = DEVICES.get(devices.draw(ofPerson));
    int source = sources.draw(random);
    Map<String, String> dimensions = new HashMap<>();
    dimensions.put(Dimensions.HOSTNAME, "shop.example");
    dimensions.put(
        "country", Character.toString('A' + country / 10) + Character.toString('A' + country % 10));
    dimensions.put("browser", device.get(0));
    dimensions.put("os", device.get(1));
    dimensions.put("device", device.get(2));
    dimensions.put("source", source(source));
    dimensions.put("referrer", source == 0 ? "" : source(source));
    dimensions.put(
        "channel", source == 0 ? "Direct" : CHANNELS.get((source - 1) % CHANNELS.size()));
    if (source % CHANNELS.size() == 0 && source > 0) {
      dimensions.put("utm_source", source(source));
      dimensions.put("utm_medium", "email");
      dimensions.put("utm_campaign", "issue-" + lastSeen.size() / 20_000);
    }
    return dimensions;
  }
}
