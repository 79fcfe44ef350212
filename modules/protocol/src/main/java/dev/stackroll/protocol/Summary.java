package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What a list shows of an event or a stack: the name of a template, and the values for it. */
public record Summary(String templateKey, ObjectNode data) {}
