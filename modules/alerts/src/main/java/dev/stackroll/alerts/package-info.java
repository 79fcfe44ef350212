/**
 * Reports new and regressed stacks, on the event bus and to webhooks. Start at {@code
 * AlertsVerticle}. An alert then passes through {@code transitions}, {@code delivery} and {@code
 * outbound}, in that order, and {@code webhooks} stores where it goes.
 */
package dev.stackroll.alerts;
