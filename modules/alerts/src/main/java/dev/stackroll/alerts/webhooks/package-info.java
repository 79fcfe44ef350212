/** Stores webhooks, in {@code WebhookStore}, and writes and signs their messages. */
package dev.stackroll.alerts.webhooks;
