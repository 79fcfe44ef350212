package dev.stackroll.model;

/**
 * An event together with the stack that it asks for.
 *
 * @param title the stack's title, should this event be its first
 */
public record StackedEvent(Event event, Signature signature, String title) {}
