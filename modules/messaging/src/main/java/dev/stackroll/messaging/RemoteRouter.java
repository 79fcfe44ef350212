package dev.stackroll.messaging;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.shareddata.LocalMap;
import io.vertx.core.shareddata.Shareable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes requests and notices to other nodes. The {@code cluster} module implements it. */
public abstract class RemoteRouter implements Shareable {
  private static final String KEY = Endpoint.PREFIX + "router";

  /** Until this is called, private addresses stay in the process, even on a clustered Vert.x. */
  public void install(Vertx vertx) {
    installed(vertx).put(KEY, this);
  }

  static @Nullable RemoteRouter of(Vertx vertx) {
    return vertx.isClustered() ? installed(vertx).get(KEY) : null;
  }

  private static LocalMap<String, RemoteRouter> installed(Vertx vertx) {
    return vertx.sharedData().getLocalMap(KEY);
  }

  protected abstract <Q, R> Future<R> ask(Endpoint<Q, R> endpoint, Q request);

  protected abstract <Q, R> Future<List<R>> askAll(Endpoint<Q, R> endpoint, Q request);

  protected abstract void publishToOthers(String topic, String json);
}
