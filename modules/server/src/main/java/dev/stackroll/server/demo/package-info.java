/** Invents two weeks of a web shop's errors and logs, so that a newcomer has something to rank. */
package dev.stackroll.server.demo;
