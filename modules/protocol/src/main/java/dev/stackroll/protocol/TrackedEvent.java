package dev.stackroll.protocol;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import org.jspecify.annotations.Nullable;

/** An analytics event whose visitor is not hashed yet. The sender's {@code id} reveals a repeat. */
public record TrackedEvent(Hit hit, VisitorIdentity visitor, @Nullable String id) {}
