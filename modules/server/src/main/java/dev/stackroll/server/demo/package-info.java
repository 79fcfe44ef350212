/**
 * Invents two months of a web shop's sessions and errors, so that a newcomer has something to look
 * at. Start with {@code Demo}.
 */
package dev.stackroll.server.demo;
