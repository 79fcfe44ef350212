package dev.stackroll.http;

import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Scope;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the WebSockets that push changes. */
final class LiveRoutes {
  private final Vertx vertx;
  private final Access access;
  private final SocketBudget budget;
  private final LiveFeed feed;

  LiveRoutes(Vertx vertx, Access access, SocketBudget budget, LiveFeed feed) {
    this.vertx = vertx;
    this.access = access;
    this.budget = budget;
    this.feed = feed;
  }

  List<Route> routes() {
    return List.of(
        Route.get(Route.API + "/live", Need.READ, call -> open(call, null)),
        Route.get(
            Route.PROJECT_API + "/live",
            Need.READ,
            call -> open(call, call.pathParameter("project"))));
  }

  private Future<Reply> open(Call call, @Nullable String projectId) {
    Credential credential = call.credential();
    SignIn signIn = call.caller().signIn();
    if (signIn != null) {
      // Any page can open a socket and read from it, so the cookie alone proves nothing.
      call.browser().requireOwnPage();
    }
    Supplier<Future<Scope>> authority =
        () -> access.admit(Need.READ, Optional.of(credential), projectId).map(Caller::scope);

    String holder = signIn == null ? credential.secret() : "account " + signIn.account().id();
    budget.take(holder);
    return call.upgrade()
        .onFailure(failure -> budget.giveBack(holder))
        .map(
            upgraded -> {
              var socket = new LiveSocket(vertx, upgraded, call.scope(), authority);
              socket.closed().onComplete(closed -> budget.giveBack(holder));
              socket.start();
              feed.add(socket);
              return Reply.UPGRADED;
            });
  }
}
