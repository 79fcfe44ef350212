package dev.stackroll.analytics.removal;

import dev.stackroll.analytics.Services;
import io.vertx.core.VerticleBase;

/** Removes what has expired or was deleted. */
public final class RemovalVerticle extends VerticleBase {
  public RemovalVerticle(Services services) {}
}
