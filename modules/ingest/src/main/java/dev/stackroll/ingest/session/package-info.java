/**
 * Puts events into sessions. {@code SessionStore} loads them, {@code Sessionizer} finds the one
 * that an event belongs to, and {@code Session} holds the rules for opening and extending one.
 */
package dev.stackroll.ingest.session;
