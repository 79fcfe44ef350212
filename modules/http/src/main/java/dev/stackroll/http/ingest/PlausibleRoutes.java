package dev.stackroll.http.ingest;

import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.access.SubmissionSettings;
import dev.stackroll.api.events.ReceiptReply;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.DomainClaims;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.http.auth.ForeignProtocol;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.tracking.BrowserEvent;
import dev.stackroll.protocol.tracking.PlausibleEvent;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/** Takes events from Plausible's clients, which name domains in place of a key. */
@Doc(tag = "tracking")
public record PlausibleRoutes(
    PostReader posts, DomainClaims domains, Projects projects, ProjectSettings settings)
    implements ForeignProtocol {
  /** The first domain stands in for its project's public key, whose origins and rate then apply. */
  @Override
  public Future<String> findKey(Operation operation, HttpCall call) {
    return call.body(BrowserEvent.MAX_BODY_BYTES)
        .compose(body -> projectsOf(PlausibleEvent.read(body)))
        .compose(ids -> projects.find(ids.get(0)).map(NotFound.ifEmpty("project", ids.get(0))))
        .map(Project::key);
  }

  @Route(at = "POST /api/event", needs = Need.SUBMIT, status = 202)
  @Doc(
      summary = "Submit one event as to Plausible, for the projects that claim its domains",
      open = true,
      body = {
        @Doc.Content(SentFormats.Plausible.class),
        @Doc.Content(type = "text/plain", value = SentFormats.Plausible.class)
      },
      bodyNote = "At most 64 KiB.",
      reply = EventPostRoutes.TRACKED)
  public Future<ReceiptReply> sendPlausibleEvent(HttpCall call) {
    return call.body(BrowserEvent.MAX_BODY_BYTES).compose(body -> submitToEachProject(call, body));
  }

  private Future<ReceiptReply> submitToEachProject(HttpCall call, byte[] body) {
    PlausibleEvent event = PlausibleEvent.read(body);
    return projectsOf(event)
        .compose(
            ids ->
                Future.all(ids.stream().map(id -> submitIfAllowed(call, id, body, event)).toList()))
        .map(receipts -> ReceiptReply.of(receipts.resultAt(0)));
  }

  private Future<PostReceipt> submitIfAllowed(
      HttpCall call, long projectId, byte[] body, BrowserEvent event) {
    String origin = call.header("Origin");
    return settings
        .read(projectId, SubmissionSettings.SECTION)
        .compose(
            allowed ->
                origin == null || allowed.allows(origin)
                    ? posts.submitFromBrowser(call, projectId, body, event)
                    : Future.succeededFuture(new PostReceipt(0, 0, List.of())));
  }

  /** Fails unless at least one project claims a domain of the event. */
  private Future<List<Long>> projectsOf(PlausibleEvent event) {
    return domains.owners().map(owners -> requireOwners(event.domains(), owners));
  }

  private static List<Long> requireOwners(List<String> named, Map<String, Long> owners) {
    List<Long> ids =
        named.stream().filter(owners::containsKey).map(owners::get).distinct().toList();
    if (ids.isEmpty()) {
      throw new Problem(
          NOT_FOUND,
          "No project claims the domain %s. Claim it with PUT /api/v2/projects/{id}/domains/DOMAIN."
              .formatted(Text.quoted(named.get(0))));
    }
    return ids;
  }
}
