/**
 * The process: its settings, its data folder, the one place where all modules are wired together,
 * and the command line. {@link dev.stackroll.server.Stackroll} starts the same server in any JVM.
 */
package dev.stackroll.server;
