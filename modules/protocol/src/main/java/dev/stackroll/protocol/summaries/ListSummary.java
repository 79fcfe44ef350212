package dev.stackroll.protocol.summaries;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What a list shows of an event or a stack: the name of a template, and the values for it. */
public record ListSummary(String templateKey, ObjectNode data) {}
