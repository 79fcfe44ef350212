/**
 * Manages a project's webhooks, and shows their deliveries. The {@code alerts} module sends them.
 */
package dev.stackroll.api.webhooks;
