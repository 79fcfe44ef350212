/**
 * The words that every other module shares: events, stacks, projects, their ids, and coded
 * failures. Values are immutable and valid by construction. Nothing here does I/O.
 */
package dev.stackroll.model;
