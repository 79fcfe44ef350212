/** Turns what Sentry's SDKs send into events and release sessions. Start at {@code SentryPost}. */
package dev.stackroll.protocol.sentry;
