package dev.stackroll.filter.time;

import java.time.Instant;
import java.time.ZonedDateTime;

/** One unit of time from a start. A date, a time and date math each name such a period. */
record CalendarPeriod(ZonedDateTime from, CalendarUnit unit) {
  static CalendarPeriod around(ZonedDateTime time, CalendarUnit unit) {
    return new CalendarPeriod(unit.startOf(time), unit);
  }

  static CalendarPeriod moment(ZonedDateTime time) {
    return around(time, CalendarUnit.MILLISECOND);
  }

  Instant start() {
    return from.toInstant();
  }

  Instant end() {
    return plus(1, unit).start();
  }

  CalendarPeriod plus(long count, CalendarUnit step) {
    ZonedDateTime moved = step.add(from, count);
    // Where midnight is skipped, a day starts at 01:00. Its neighbours must not inherit that.
    boolean staysWhole =
        unit.isDayOrLonger() && step.isMultipleOf(unit) && unit.startOf(from).isEqual(from);
    return staysWhole ? around(moved, unit) : new CalendarPeriod(moved, unit);
  }
}
