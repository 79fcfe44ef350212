package dev.stackroll.analytics.backfill;

import dev.stackroll.analytics.Services;
import io.vertx.core.VerticleBase;

/** Rebuilds the history of new definitions. */
public final class BackfillVerticle extends VerticleBase {
  public BackfillVerticle(Services services) {}
}
