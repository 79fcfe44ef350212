package dev.stackroll.analytics.query.raw;

import dev.stackroll.analytics.query.QueryContext;

/**
 * The sizes at which a scan is split or changes its plan. They all follow from one, so that a low
 * setting takes few events through every plan.
 *
 * @param summedEvents the most events that a statement groups by values that are not known before
 */
record RawScanLimits(int summedEvents) {
  static RawScanLimits of(QueryContext context) {
    return new RawScanLimits(context.eventsPerScan());
  }

  /** Elasticsearch holds every visitor of a statement that counts them exactly. */
  int exactlyCountedEvents() {
    return summedEvents / 4;
  }

  /** Past this many events, estimates and a recount of the small groups are the quicker way. */
  int eventsWithoutEstimates() {
    return summedEvents / 10;
  }

  /** By default their ids fill less than the 1 MiB to which ES|QL limits a text. */
  int listedEvents() {
    return Math.min(summedEvents / 25, 40_000);
  }

  /** So few visitors are listed sooner than a second statement counts them. */
  int alwaysListedEvents() {
    return listedEvents() / 10;
  }

  /** Cutting a value out of so many events takes as long as a further statement does. */
  int eventsOfFrequentValue() {
    return summedEvents / 50;
  }

  int groupsInReply() {
    return summedEvents / 10;
  }

  /** By default this keeps about 10,000 groups of one scan. */
  long sharedBytes() {
    return Math.min(4L * summedEvents, 4_000_000);
  }
}
