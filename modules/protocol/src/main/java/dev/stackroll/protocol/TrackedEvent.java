package dev.stackroll.protocol;

import dev.stackroll.model.analytics.Hit;
import org.jspecify.annotations.Nullable;

/**
 * An analytics event whose sender has yet to be hashed.
 *
 * @param id the sender's own, by which a repeat is known
 */
public record TrackedEvent(Hit hit, Who who, @Nullable String id) {}
