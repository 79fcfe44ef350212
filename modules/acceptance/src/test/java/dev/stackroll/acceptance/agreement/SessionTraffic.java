package dev.stackroll.acceptance.agreement;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Seeded visits over a change of the clocks and the turn of a month, arriving out of order. */
final class SessionTraffic {
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  static final Instant START = Instant.parse("2026-03-28T00:00:00Z");
  static final int DAYS = 6;
  static final String PLAN = "dimensions.plan";
  static final Map<String, List<String>> VALUES =
      Map.of(
          "page",
          List.of("/", "/pricing", "/docs", "/docs/ünï", "/cart"),
          "entry_page",
          List.of("/", "/pricing", ""),
          "source",
          List.of("Google", "GitHub", "Direct"),
          "country",
          List.of("DE", "US", "IN"),
          "release",
          List.of("1.0.0", "1.1.0"),
          PLAN,
          List.of("free", "pro", ""));

  private static final int KNOWN_PEOPLE = 25;
  private static final int VISITS_EACH = 8;
  private static final int ANONYMOUS_PEOPLE = 12;
  private static final long TIMEOUT = OracleSession.TIMEOUT.toMillis();

  private record Arriving(Instant at, SentHit event) {}

  private final Random random;
  private final List<Arriving> all = new ArrayList<>();

  private SessionTraffic(Random random) {
    this.random = random;
  }

  /** In the order of arrival. */
  static List<SentHit> generate(Random random) {
    var traffic = new SessionTraffic(random);
    for (int visit = 0; visit < KNOWN_PEOPLE * VISITS_EACH; visit++) {
      traffic.unrulyVisit(visit % 20 == 0 ? null : "user-" + random.nextInt(KNOWN_PEOPLE));
    }
    for (int person = 0; person < ANONYMOUS_PEOPLE; person++) {
      traffic.anonymousVisits(SentHit.ADDRESSES + (person + 1));
    }
    return traffic.all.stream()
        .sorted(Comparator.comparing(Arriving::at))
        .map(Arriving::event)
        .toList();
  }

  private void unrulyVisit(@Nullable String who) {
    Instant time = random.nextBoolean() ? anyTime() : shortlyBeforeLocalMidnight();
    for (int left = length(); left > 0; left--) {
      all.add(new Arriving(time.plusMillis(delay()), event(who, time)));
      time = time.plusMillis(gap());
    }
  }

  /**
   * One a day, many of them across the turn of the salt, and at most a few minutes out of order.
   */
  private void anonymousVisits(String address) {
    for (int day = 1; day < DAYS; day++) {
      Instant time =
          START
              .plus(Duration.ofDays(day))
              .minusSeconds(random.nextInt(random.nextBoolean() ? 900 : 40_000));
      for (int left = length(); left > 0; left--) {
        all.add(new Arriving(time.plusSeconds(random.nextInt(400)), event(address, time)));
        time = time.plusSeconds(random.nextInt(600));
      }
    }
  }

  private int length() {
    return random.nextInt(4) == 0 ? 1 : 2 + random.nextInt(7);
  }

  private Instant anyTime() {
    return START.plusMillis(random.nextLong(Duration.ofDays(DAYS).toMillis()));
  }

  /** On a whole minute, so that some events fall on the very edge of a bucket. */
  private Instant shortlyBeforeLocalMidnight() {
    return anyTime()
        .atZone(ZONE)
        .truncatedTo(ChronoUnit.DAYS)
        .minusMinutes(10L * random.nextInt(4))
        .toInstant();
  }

  private long gap() {
    return switch (random.nextInt(10)) {
      case 0 -> 0;
      case 1 -> TIMEOUT;
      case 2 -> TIMEOUT + 1;
      default -> random.nextLong(TIMEOUT / 2);
    };
  }

  private long delay() {
    return switch (random.nextInt(12)) {
      case 0 -> random.nextLong(Duration.ofDays(3).toMillis());
      case 1, 2, 3 -> random.nextLong(2 * TIMEOUT);
      default -> 0;
    };
  }

  /** Each event claims a source and a country of its own, which its visit must overrule. */
  private SentHit event(@Nullable String who, Instant time) {
    int kind = random.nextInt(12);
    if (kind == 0) {
      return SentHit.event(time, SentHit.ERROR).by(who).with("release", any("release"));
    }
    SentHit event =
        switch (kind) {
          case 1 -> SentHit.event(time, "heartbeat").passive();
          case 2 -> signup(time);
          case 3, 4 -> purchase(time);
          case 5 ->
              random.nextBoolean()
                  ? SentHit.event(time, SentHit.PAGEVIEW)
                  : SentHit.view(time, any("page")).passive();
          default -> SentHit.view(time, any("page"));
        };
    event = event.by(who).with("source", any("source")).with("country", any("country"));
    return random.nextBoolean() ? event.with(PLAN, any(PLAN)) : event;
  }

  /** Some name a release, which no page view or purchase does. */
  private SentHit signup(Instant time) {
    SentHit signup = SentHit.event(time, "signup").with("page", any("page"));
    return random.nextInt(3) == 0 ? signup : signup.with("release", any("release"));
  }

  /** Most are in euros, so that some groups have only one currency. */
  private SentHit purchase(Instant time) {
    int cents = random.nextInt(20_000) - 2_000;
    SentHit purchase =
        SentHit.event(time, "purchase").worth(cents / 100.0).withItems(Math.floorMod(cents, 7));
    return switch (Math.floorMod(cents, 20)) {
      case 0 -> purchase;
      case 1, 2 -> purchase.with(SentHit.CURRENCY, "JPY");
      case 3, 4, 5 -> purchase.with(SentHit.CURRENCY, "eur");
      default -> purchase.with(SentHit.CURRENCY, "EUR");
    };
  }

  private String any(String dimension) {
    List<String> values = VALUES.get(dimension);
    return values.get(random.nextInt(values.size()));
  }
}
