package dev.stackroll.protocol.tracking;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An analytics event as its sender described it, with its names normalised but nothing derived.
 * Both maps keep the sender's order, because the first entries are kept if there are too many.
 */
record SentEvent(
    String name,
    @Nullable TrackedUrl url,
    @Nullable String referrer,
    Map<String, String> dimensions,
    Map<String, Double> values,
    boolean interactive) {}
