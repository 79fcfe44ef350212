package dev.stackroll.api.stacks;

import dev.stackroll.api.json.InQuery;
import dev.stackroll.model.schema.Property;

/** Says which events a read covers. */
@InQuery
public record SelectionParameters(
    TimeParameters time, @Property(example = "status:open environment:production") String filter) {}
