/**
 * The commands of {@code stackroll}, one class each. {@code ServeCommand} runs the server, and the
 * others call a running one through {@code CommandApiClient}.
 */
package dev.stackroll.server.cli;
