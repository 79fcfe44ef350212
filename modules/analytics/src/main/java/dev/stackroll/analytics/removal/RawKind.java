package dev.stackroll.analytics.removal;

import com.google.common.collect.Comparators;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.search.IndexNames;
import java.time.Instant;

/** The two kinds of raw event. Each has its own indices and its own retention. */
enum RawKind {
  STACKED,
  TRACKED;

  String alias(IndexNames names) {
    return this == STACKED ? names.events() : names.hits();
  }

  /** An event that is dated ahead waits for its date, even if none are kept. */
  Instant cutoff(Rules rules, Instant now) {
    Retention.Keep keep =
        this == STACKED ? rules.retention().stacked() : rules.retention().tracked();
    return Comparators.min(keep.cutoff(now), now.plusMillis(1));
  }
}
