package dev.stackroll.model.query;

import java.time.Instant;

/** The parts that analytics, funnel and impact queries have in common. */
public interface ProjectQuery {
  long projectId();

  /** Relative times count from this moment. */
  Instant now();

  /** The queries of one caller share a ticket, by which the caller can abandon them all. */
  String ticket();
}
