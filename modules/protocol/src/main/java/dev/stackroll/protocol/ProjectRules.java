package dev.stackroll.protocol;

import dev.stackroll.protocol.sourcemaps.SourceMaps;
import dev.stackroll.protocol.stacking.GroupingRules;

/** The settings and source maps of a project that decide how its events are read. */
public record ProjectRules(GroupingRules grouping, Scrubber scrubber, SourceMaps sourceMaps) {
  public static final ProjectRules DEFAULT =
      new ProjectRules(GroupingRules.INITIAL, Scrubber.DEFAULT, SourceMaps.NONE);
}
