/**
 * Pushes changes over WebSockets. {@code LiveRoutes} opens a {@code LiveSocket}, and {@code
 * LiveFeed} sends it messages.
 */
package dev.stackroll.http.live;
