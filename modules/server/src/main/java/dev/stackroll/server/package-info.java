/**
 * Owns the process: its settings, its data folder, the wiring of all modules, and the command line.
 *
 * <p>{@link dev.stackroll.server.Stackroll} starts a server in any JVM: it opens the {@code
 * Stores}, deploys the {@code Parts}, and opens the {@code Entrances}, adding each to a {@code
 * Teardown}. {@code Serve} calls it for the command line, and {@link
 * dev.stackroll.server.StackrollVerticle} for a Vert.x application. The other commands of {@code
 * Main} are clients of the HTTP API, through {@code Remote}. {@code cluster} makes the server a
 * node, and {@code demo} fills a project.
 */
package dev.stackroll.server;
