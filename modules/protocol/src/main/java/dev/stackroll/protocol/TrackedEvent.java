package dev.stackroll.protocol;

import dev.stackroll.model.analytics.Hit;
import org.jspecify.annotations.Nullable;

/** An analytics event whose visitor is not hashed yet. The sender's {@code id} reveals a repeat. */
public record TrackedEvent(Hit hit, Who who, @Nullable String id) {}
