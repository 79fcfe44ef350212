package dev.stackroll.http.live;

import dev.stackroll.api.access.AccessControl;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Credential;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.http.auth.BrowserCookie;
import dev.stackroll.http.auth.RequestAdmission;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.http.core.NettyChannels;
import dev.stackroll.model.ProjectScope;
import io.netty.channel.Channel;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import java.util.function.Supplier;

/** Opens the WebSockets that push changes. */
@Doc(tag = "live")
public record LiveRoutes(Vertx vertx, AccessControl access, SocketBudget budget, LiveFeed feed) {
  /** A reply with this status is not sent, since its connection has become a WebSocket. */
  public static final int SWITCHING_PROTOCOLS = 101;

  @Route(at = "GET /api/v2/live", needs = Need.READ, status = SWITCHING_PROTOCOLS)
  @Route.AlsoInProject("watchProjectChanges")
  @Doc(
      summary = "Open a WebSocket that pushes the changes in the caller's projects, or in one",
      details =
          "The server sends LiveMessage as JSON text, and the client sends nothing. The close code"
              + " 4403 says that the caller's access has ended; after any other, connect again.",
      reply = "The socket is open.")
  public Future<Reply<LiveMessage>> watchChanges(HttpCall call) {
    Optional<Credential> credential = RequestAdmission.credentialOf(Need.READ, call);
    SignIn signIn = call.caller().signIn();
    if (signIn != null) {
      // Any page can open a socket and read from it, so the cookie alone proves nothing.
      new BrowserCookie(call).requireOwnPage();
    }
    String projectId = call.context().pathParam("project");
    Supplier<Future<ProjectScope>> readableProjects =
        () -> access.admit(Need.READ, credential, projectId).map(Caller::scope);
    String holder =
        signIn == null ? credential.orElseThrow().secret() : "account " + signIn.account().id();
    Channel channel = NettyChannels.of(call.request().connection());
    ProjectScope scope = call.caller().scope();
    budget.take(holder);
    return WebSocketHandshake.complete(call.request())
        .onFailure(failure -> budget.giveBack(holder))
        .map(
            upgraded -> {
              var socket = new LiveSocket(vertx, upgraded, channel, scope, readableProjects);
              socket.closed().onComplete(closed -> budget.giveBack(holder));
              socket.start();
              feed.add(socket);
              return Reply.empty();
            });
  }
}
