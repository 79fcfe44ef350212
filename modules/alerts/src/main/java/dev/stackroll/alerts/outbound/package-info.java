/**
 * Posts to a URL that a user chose, without reaching a private network. Start at {@code
 * WebhookClient}.
 */
package dev.stackroll.alerts.outbound;
