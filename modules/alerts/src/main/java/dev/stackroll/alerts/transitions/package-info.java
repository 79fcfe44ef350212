/**
 * Takes the creations and regressions that triggers on {@code stacks} have recorded, publishes
 * them, and queues a delivery for each webhook that wants one. Start at {@code
 * TransitionAnnouncer}.
 */
package dev.stackroll.alerts.transitions;
