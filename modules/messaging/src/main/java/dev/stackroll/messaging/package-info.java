/**
 * How verticles talk to each other. Start with {@code Endpoint}, which answers requests, and {@code
 * Topic}, which publishes notices. Most endpoints are declared in the module that serves them.
 */
package dev.stackroll.messaging;
