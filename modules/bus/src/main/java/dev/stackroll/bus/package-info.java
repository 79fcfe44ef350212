/**
 * Owns the public event-bus addresses. {@code LocalBusVerticle} serves them on an application's own
 * bus, which it trusts, and {@code BridgeVerticle} over TCP, to holders of a token. Both hand each
 * request to {@link dev.stackroll.http.Operations}, so that it runs its route's own code, and
 * publish what the {@code NoticeFeed} gathers.
 */
@NullMarked
package dev.stackroll.bus;

import org.jspecify.annotations.NullMarked;
