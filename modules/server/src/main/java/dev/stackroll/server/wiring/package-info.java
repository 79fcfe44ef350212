/**
 * The steps of a start: {@code StoreLocations} opens the stores, {@code Deployment} deploys the
 * verticles, and {@code Listeners} opens the ports. Each adds what it started to a {@code
 * Teardown}.
 */
package dev.stackroll.server.wiring;
