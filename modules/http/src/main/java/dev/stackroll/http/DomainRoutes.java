package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.tracking.PlausibleEvent;
import io.vertx.core.Future;
import java.util.List;

/** Lets a project claim the domains under which Plausible's clients send. */
final class DomainRoutes {
  /** The longest that DNS allows. */
  private static final int MAX_LENGTH = 253;

  private final Backend backend;

  DomainRoutes(Backend backend) {
    this.backend = backend;
  }

  List<Route> routes() {
    String path = Route.PROJECT_API + "/domains";
    return List.of(
        Route.get(path, Route.Need.READ, this::list),
        Route.put(path + "/:domain", Route.Need.MANAGE, this::claim),
        Route.delete(path + "/:domain", Route.Need.MANAGE, this::release));
  }

  private Future<Reply> list(Call call) {
    return backend
        .tracking()
        .domains()
        .of(call.projectId())
        .map(domains -> Reply.list(domains, DomainRoutes::view));
  }

  private Future<Reply> claim(Call call) {
    String domain = domain(call);
    return backend.tracking().domains().claim(call.projectId(), domain).map(Reply.ok(view(domain)));
  }

  private Future<Reply> release(Call call) {
    return backend
        .tracking()
        .domains()
        .release(call.projectId(), domain(call))
        .map(Reply.noContent());
  }

  private static String domain(Call call) {
    String domain = PlausibleEvent.domain(call.pathParameter("domain"));
    if (domain.isEmpty()
        || domain.length() > MAX_LENGTH
        || domain.contains(",")
        || domain.contains("://")) {
      throw Refusal.ofField(
          "domain",
          "Name one domain of at most %d characters, with no scheme, such as example.com."
              .formatted(MAX_LENGTH));
    }
    return domain;
  }

  private static JsonNode view(String domain) {
    return Json.object().put("domain", domain);
  }
}
