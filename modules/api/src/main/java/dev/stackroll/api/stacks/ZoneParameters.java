package dev.stackroll.api.stacks;

import dev.stackroll.api.json.InQuery;
import dev.stackroll.filter.time.TimeZoneParser;
import dev.stackroll.model.schema.Property;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says in which zone a time is read. */
@InQuery
public record ZoneParameters(
    @Property("An IANA name. By default the project's when the read covers one project, else UTC.")
        @Nullable String timeZone,
    @Property(value = "A fixed offset in place of time_zone.", example = "-300m")
        @Nullable String offset) {
  public Optional<ZoneId> named() {
    return TimeZoneParser.parse(timeZone, offset);
  }
}
