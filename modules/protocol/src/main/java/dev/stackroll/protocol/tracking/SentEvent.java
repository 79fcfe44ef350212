package dev.stackroll.protocol.tracking;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What any format says of an event, before anything is derived. Its names are normalised.
 *
 * @param dimensions in the sender's order, by their names in filters
 * @param values in the sender's order
 */
record SentEvent(
    String name,
    @Nullable Url url,
    @Nullable String referrer,
    Map<String, String> dimensions,
    Map<String, Double> values,
    boolean interactive) {}
