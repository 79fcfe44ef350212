/** Sends queued alerts, retries them and logs the results. Start at {@code DeliverySender}. */
package dev.stackroll.alerts.delivery;
