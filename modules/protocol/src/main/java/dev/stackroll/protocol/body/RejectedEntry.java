package dev.stackroll.protocol.body;

/** An entry of a post that is not a valid event. The index counts the post's entries from 0. */
public record RejectedEntry(int index, String reason) {}
