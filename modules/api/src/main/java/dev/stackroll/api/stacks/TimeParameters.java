package dev.stackroll.api.stacks;

import dev.stackroll.api.json.InQuery;
import dev.stackroll.model.schema.Property;

/** Says which time a read covers. */
@InQuery
public record TimeParameters(
    @Property(value = "All time by default.", example = "last 24 hours") String time,
    ZoneParameters zone) {}
