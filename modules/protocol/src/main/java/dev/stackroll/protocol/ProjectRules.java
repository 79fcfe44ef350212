package dev.stackroll.protocol;

import dev.stackroll.protocol.sourcemaps.SourceMaps;
import dev.stackroll.protocol.stacking.GroupingRules;

/** What a project has chosen for the reading of its events. */
public record ProjectRules(GroupingRules grouping, Scrubber scrubber, SourceMaps sourceMaps) {
  public static final ProjectRules DEFAULT =
      new ProjectRules(GroupingRules.INITIAL, Scrubber.DEFAULT, SourceMaps.NONE);
}
