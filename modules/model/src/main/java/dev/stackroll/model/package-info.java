/**
 * Owns the words that every other module shares: events, stacks, projects, their ids, and coded
 * failures. Values are immutable and valid by construction. {@code analytics} has those of
 * counting, and {@code bus} what verticles say to each other. Nothing here touches a store.
 */
package dev.stackroll.model;
