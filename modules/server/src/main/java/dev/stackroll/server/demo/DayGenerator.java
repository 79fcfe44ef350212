package dev.stackroll.server.demo;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws the shop's days. The same time gives the same events.
 *
 * @param sessionsPerDay the number on an average weekday at present
 */
record DayGenerator(DemoShop shop, List<ShopService> services, int sessionsPerDay, Instant now) {
  /** This includes today, and is enough for the last 30 days to be compared with the 30 before. */
  static final int DAYS = 63;

  private static final long SEED = 5200;
  private static final double DAILY_GROWTH = 1.005;

  /** These sessions give "visitors now" something to show at any hour. */
  private static final int LIVE_SESSIONS = 9;

  private static final int LIVE_SESSION_SECONDS = 150;

  DemoDay day(int daysAgo) {
    var random = new DemoRandom(SEED + daysAgo);
    LocalDate date = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(daysAgo);
    var day = new DemoDay(new ArrayList<>(), new ArrayList<>());
    String release = shop.releaseAt(daysAgo);
    var recorder = new DayRecorder(shop, services, release, now, random, day);
    var shoppers = new ShopperGenerator(shop, random, sessionsPerDay);
    double usual =
        sessionsPerDay
            * Math.pow(DAILY_GROWTH, -daysAgo)
            * shop.weekdays().get(date.getDayOfWeek().getValue() - 1)
            * random.between(0.94, 1.06);

    for (int n = random.about(usual); n > 0; n--) {
      new ShopperSession(
              recorder, shoppers.next(), random.weighted(shop.sources()), timeOn(date, random))
          .play();
    }
    for (int n = random.about(usual * shop.campaign().liftAt(daysAgo)); n > 0; n--) {
      List<DemoShop.Source> sources = shop.campaign().sources();
      new ShopperSession(recorder, shoppers.next(), random.weighted(sources), timeOn(date, random))
          .play();
    }
    for (int n = daysAgo == 0 ? LIVE_SESSIONS : 0; n > 0; n--) {
      new ShopperSession(
              recorder, shoppers.next(), random.weighted(shop.sources()), justNow(random))
          .play();
    }
    // Background faults have their own seed, so the weekday and the traffic cannot change them.
    addBackgroundFaults(
        new DayRecorder(shop, services, release, now, new DemoRandom(-SEED - daysAgo), day), date);
    return day;
  }

  private void addBackgroundFaults(DayRecorder recorder, LocalDate date) {
    DemoRandom random = recorder.random();
    for (ShopService service : services) {
      for (DemoFault fault : service.faults()) {
        // Failures come in bursts, on a third of the days.
        boolean strikes = fault.isIn(recorder.release()) && random.chance(1.0 / 3);
        for (int n = strikes ? random.about(fault.daily() * random.between(0, 6)) : 0; n > 0; n--) {
          recorder.recordFault(service, fault, timeOn(date, random), event -> {});
        }
      }
    }
  }

  private Instant justNow(DemoRandom random) {
    return now.minusSeconds(random.below(LIVE_SESSION_SECONDS));
  }

  private Instant timeOn(LocalDate date, DemoRandom random) {
    return date.atTime(random.index(shop.hours()), 0)
        .toInstant(ZoneOffset.UTC)
        .plusMillis(random.below(3_600_000));
  }
}
