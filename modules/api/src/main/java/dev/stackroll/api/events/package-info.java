/**
 * Takes events in, and lists, shows and exports them. Start at {@code EventSubmissions} for the way
 * in, and at {@code EventOperations} for reads.
 */
package dev.stackroll.api.events;
