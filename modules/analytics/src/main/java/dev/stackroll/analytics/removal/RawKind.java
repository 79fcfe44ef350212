package dev.stackroll.analytics.removal;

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

  Instant cutoff(Rules rules, Instant now) {
    return (this == STACKED ? rules.retention().stacked() : rules.retention().tracked())
        .cutoff(now);
  }
}
