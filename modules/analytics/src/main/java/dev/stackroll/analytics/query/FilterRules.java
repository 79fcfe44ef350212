package dev.stackroll.analytics.query;

import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.PercentEncoding;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.search.QueryLimits;
import io.vertx.core.Future;

/** What decides how a project's filters are read: their limits, and how its pages are spelled. */
public record FilterRules(FilterLimits limits, TrackingOptions.SiteRules site) {
  public static final FilterRules DEFAULT =
      new FilterRules(FilterLimits.DEFAULT, TrackingOptions.DEFAULT.site());

  public static Future<FilterRules> of(
      long projectId, ProjectSettings settings, QueryLimits limits) {
    return settings
        .read(projectId, TrackingOptions.SECTION)
        .map(options -> new FilterRules(limits.filter(), options.site()));
  }

  /** Gives the page under which a view of a path is stored. The path must start with a slash. */
  public String spelledPage(String path) {
    return "/" + site.spelled(Text.composed(PercentEncoding.decodePath(path.substring(1))));
  }
}
