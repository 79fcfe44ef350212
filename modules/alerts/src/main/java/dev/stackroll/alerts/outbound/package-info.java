/** Posts to a user's URL, but never into a private network. Start at {@code WebhookClient}. */
package dev.stackroll.alerts.outbound;
