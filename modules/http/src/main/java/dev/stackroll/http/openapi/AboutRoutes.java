package dev.stackroll.http.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells anyone which server this is, and what its API looks like.
 *
 * @param owners the objects whose routes the document describes beside these
 */
@Doc(tag = "status")
public record AboutRoutes(Vertx vertx, String version, List<Object> owners) {
  public record AboutReply(String name, String version) {}

  public AboutRoutes {
    owners = List.copyOf(owners);
  }

  @Route(at = "GET /api/v2/about", needs = Need.NOTHING)
  @Doc(summary = "Get the server's version", reply = "The name and version.")
  public Future<AboutReply> getAbout() {
    return Future.succeededFuture(new AboutReply("Stackroll", version));
  }

  @Route(at = "GET /api/v2/openapi.json", needs = Need.NOTHING)
  @Doc(summary = "Get this document", reply = "An OpenAPI 3.1 document.")
  public Future<Reply<ObjectNode>> getOpenApi() {
    List<Class<?>> classes = new ArrayList<>(List.of(AboutRoutes.class));
    owners.forEach(owner -> classes.add(owner.getClass()));
    return vertx.executeBlocking(() -> Reply.ofJson(OpenApiDocument.of(classes, version)));
  }
}
