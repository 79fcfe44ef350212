package dev.stackroll.protocol;

/** An entry of a post that is not a valid event. The index counts the post's entries from 0. */
public record Rejection(int index, String reason) {}
