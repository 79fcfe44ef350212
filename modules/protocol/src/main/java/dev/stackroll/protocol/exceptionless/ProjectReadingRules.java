package dev.stackroll.protocol.exceptionless;

import dev.stackroll.protocol.scrubbing.Scrubber;
import dev.stackroll.protocol.sourcemaps.SourceMapLookup;
import dev.stackroll.protocol.stacking.GroupingRules;

/** The settings and source maps of a project that decide how its events are read. */
public record ProjectReadingRules(
    GroupingRules grouping, Scrubber scrubber, SourceMapLookup sourceMaps) {
  public static final ProjectReadingRules DEFAULT =
      new ProjectReadingRules(GroupingRules.INITIAL, Scrubber.DEFAULT, SourceMapLookup.NONE);
}
