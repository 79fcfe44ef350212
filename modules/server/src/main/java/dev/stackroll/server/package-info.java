/**
 * Starts the whole product. {@code Stackroll} does so in any JVM. {@code Main} calls it for the
 * command line, and {@code StackrollVerticle} for a Vert.x application.
 */
package dev.stackroll.server;
