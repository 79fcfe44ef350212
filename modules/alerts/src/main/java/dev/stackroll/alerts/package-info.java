/** Announces new and regressed stacks, on the event bus and to webhooks. */
package dev.stackroll.alerts;
