package dev.stackroll.server.demo;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws the shop's days. The same time gives the same events.
 *
 * @param visitsADay at present, on an average weekday
 */
record Timeline(Shop shop, List<Service> services, int visitsADay, Instant now) {
  /** With today, so that the last 30 days have 30 before them. */
  static final int DAYS = 63;

  private static final long SEED = 5200;
  private static final double GROWTH_A_DAY = 1.005;

  /** So that "visitors now" has some at any hour. */
  private static final int VISITS_UNDER_WAY = 9;

  private static final int UNDER_WAY_SECONDS = 150;

  Day day(int daysAgo) {
    var dice = new Dice(SEED + daysAgo);
    LocalDate date = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(daysAgo);
    var day = new Day(new ArrayList<>(), new ArrayList<>());
    String release = shop.releaseAt(daysAgo);
    var scene = new Scene(shop, services, release, now, dice, day);
    var audience = new Audience(shop, dice, visitsADay);
    double usual =
        visitsADay
            * Math.pow(GROWTH_A_DAY, -daysAgo)
            * shop.weekdays().get(date.getDayOfWeek().getValue() - 1)
            * dice.between(0.94, 1.06);

    for (int n = dice.about(usual); n > 0; n--) {
      new Visit(scene, audience.next(), dice.weighted(shop.sources()), timeOn(date, dice)).play();
    }
    for (int n = dice.about(usual * shop.campaign().liftAt(daysAgo)); n > 0; n--) {
      new Visit(
              scene, audience.next(), dice.weighted(shop.campaign().sources()), timeOn(date, dice))
          .play();
    }
    for (int n = daysAgo == 0 ? VISITS_UNDER_WAY : 0; n > 0; n--) {
      new Visit(
              scene,
              audience.next(),
              dice.weighted(shop.sources()),
              now.minusSeconds(dice.below(UNDER_WAY_SECONDS)))
          .play();
    }
    // With dice of their own, they are the same whatever the weekday and the number of visits.
    addBackgroundFaults(
        new Scene(shop, services, release, now, new Dice(-SEED - daysAgo), day), date);
    return day;
  }

  private void addBackgroundFaults(Scene scene, LocalDate date) {
    Dice dice = scene.dice();
    for (Service service : services) {
      for (Fault fault : service.faults()) {
        // Failures come in bursts, on a third of the days.
        boolean strikes = fault.isIn(scene.release()) && dice.chance(1.0 / 3);
        for (int n = strikes ? dice.about(fault.daily() * dice.between(0, 6)) : 0; n > 0; n--) {
          scene.fail(service, fault, timeOn(date, dice), event -> {});
        }
      }
    }
  }

  private Instant timeOn(LocalDate date, Dice dice) {
    return date.atTime(dice.index(shop.hours()), 0)
        .toInstant(ZoneOffset.UTC)
        .plusMillis(dice.below(3_600_000));
  }
}
