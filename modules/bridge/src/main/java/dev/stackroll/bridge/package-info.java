/**
 * Owns the public event-bus addresses. {@code LocalBusVerticle} serves them on an application's own
 * bus, which it trusts, and {@code BridgeVerticle} serves them over TCP, to holders of a token.
 * Both hand each request to {@code BusOperations}, which calls the same operations as HTTP does,
 * and both publish what the {@code NoticeFeed} gathers.
 */
@NullMarked
package dev.stackroll.bridge;

import org.jspecify.annotations.NullMarked;
