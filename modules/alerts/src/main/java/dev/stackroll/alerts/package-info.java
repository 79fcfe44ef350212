/**
 * Owns alerts: tells of new and regressed stacks, on the event bus and to webhooks.
 *
 * <p>Triggers on {@code stacks} record each transition. The {@code TransitionAnnouncer} takes it
 * once reads show its stack, and {@code DeliveryFanOut} adds a delivery to the {@code
 * DeliveryOutbox} for each webhook that wants it. The {@code DeliverySender} signs what is due, and
 * the {@code WebhookClient} sends it to an address that the {@code Guard} has passed.
 */
package dev.stackroll.alerts;
