package dev.stackroll.bench.faults;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Named numbers: either those that the server shows, or those that it should show. */
public final class Figures {
  /** Where the number is read. */
  public enum Kind {
    STACK("Stack totals"),
    HOUR("Hourly rollups"),
    DAY("Daily rollups"),
    RANKED("Ranked totals"),
    EVENTS("Raw events of each stack"),
    STATS("Stats"),
    LOOKUP("Totals in the lookup index"),
    DOCUMENTS("Documents in the event indices"),
    LIVE_SESSIONS("Session and page figures in live rollups"),
    REBUILT_SESSIONS("The same in a backfilled index"),
    RAW_SESSIONS("The same from raw events");

    private final String description;

    Kind(String description) {
      this.description = description;
    }

    String description() {
      return description;
    }
  }

  /** The subject is a stack's title, with the bucket if there is one, or what else is counted. */
  record Name(Kind kind, String subject) {}

  /** A total, and the dates of its first and last event. */
  record Total(long total, Instant first, Instant last) {
    static Total undated(long total) {
      return new Total(total, Instant.EPOCH, Instant.EPOCH);
    }

    Total plus(Total other) {
      return new Total(
          total + other.total,
          Comparators.min(first, other.first),
          Comparators.max(last, other.last));
    }
  }

  final Map<Name, Total> byName = new HashMap<>();

  /** Totals under one name add up, so a row that the server shows twice counts twice. */
  void add(Kind kind, String subject, Total total) {
    byName.merge(new Name(kind, subject), total, Total::plus);
  }

  void add(Kind kind, String subject, long total) {
    add(kind, subject, Total.undated(total));
  }

  Total get(Name name) {
    return byName.getOrDefault(name, Total.undated(0));
  }
}
