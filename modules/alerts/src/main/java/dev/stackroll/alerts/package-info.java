/**
 * Owns alerts: tells of new and regressed stacks, on the event bus and to webhooks.
 *
 * <p>Triggers on {@code stacks} record each transition. The {@code Announcer} takes it once reads
 * show its stack, and {@code FanOut} adds a delivery to the {@code Outbox} for each webhook that
 * wants it. The {@code Sender} signs what is due, and the {@code Poster} sends it to an address
 * that the {@code Guard} has passed.
 */
package dev.stackroll.alerts;
