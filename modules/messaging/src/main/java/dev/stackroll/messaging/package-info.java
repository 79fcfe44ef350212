/**
 * How verticles talk to each other. Start with {@code Endpoint}, which answers requests, and {@code
 * Topic}, which publishes notices. Most endpoints are declared in the module that serves them. A
 * {@code StoreWatch} tells all verticles when a store does not answer.
 */
package dev.stackroll.messaging;
