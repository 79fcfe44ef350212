package dev.stackroll.analytics.query;

import dev.stackroll.analytics.Services;
import io.vertx.core.VerticleBase;

/** Answers analytics queries. */
public final class AnalyticsQueryVerticle extends VerticleBase {
  public AnalyticsQueryVerticle(Services services) {}
}
