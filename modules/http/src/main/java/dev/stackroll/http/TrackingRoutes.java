package dev.stackroll.http;

import dev.stackroll.ingest.Receipt;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.files.ImportFormat;
import dev.stackroll.protocol.tracking.Beacon;
import dev.stackroll.protocol.tracking.BrowserEvent;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.protocol.tracking.PlausibleEvent;
import dev.stackroll.protocol.tracking.TrackFormat;
import io.vertx.core.Future;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Takes analytics events in: from servers and files, from the tracker, and from Plausible's
 * clients.
 */
final class TrackingRoutes {
  private final Backend backend;
  private final Posts posts;

  TrackingRoutes(Backend backend, HttpSettings settings) {
    this.backend = backend;
    posts = new Posts(backend, settings.maxBodyBytes());
  }

  List<Route> routes() {
    return List.of(
        Route.post(Route.API + "/track", Route.Need.SUBMIT_AS_SERVER, this::track),
        Route.post(Route.PROJECT_API + "/track", Route.Need.SUBMIT_AS_SERVER, this::track),
        Route.post(Route.API + "/import", Route.Need.SUBMIT_AS_SERVER, this::importRows),
        Route.post(Route.PROJECT_API + "/import", Route.Need.SUBMIT_AS_SERVER, this::importRows),
        Route.post(Route.API + "/beacon", Route.Need.SUBMIT, this::beacon),
        Route.post("/api/event", Route.Need.SUBMIT, this::plausible)
            .withKeyFrom(this::keyOfFirstDomain));
  }

  private Future<Reply> track(Call call) {
    return posts
        .withTracker(
            call.projectId(),
            backend.tracking().places(),
            tracker -> posts.submit(call, new TrackFormat(tracker)))
        .map(Posts::accepted);
  }

  private Future<Reply> importRows(Call call) {
    return posts
        .withTracker(
            call.projectId(),
            backend.tracking().places(),
            tracker -> posts.submit(call, new ImportFormat(tracker)))
        .map(receipt -> Reply.json(202, Posts.view(receipt).put("repeats", receipt.repeats())));
  }

  private Future<Reply> beacon(Call call) {
    return call.body(BrowserEvent.MAX_BYTES)
        .compose(body -> deliver(call, call.projectId(), body, Beacon.read(body)))
        .map(Posts::accepted);
  }

  /** A domain stands in for its project's public key, so the same origins and rate apply. */
  private Future<String> keyOfFirstDomain(Call call) {
    return call.body(BrowserEvent.MAX_BYTES)
        .map(PlausibleEvent::read)
        .compose(this::projectsOf)
        .compose(ids -> backend.project(ids.get(0)))
        .map(Project::key);
  }

  private Future<Reply> plausible(Call call) {
    return call.body(BrowserEvent.MAX_BYTES)
        .compose(
            body -> {
              PlausibleEvent event = PlausibleEvent.read(body);
              return projectsOf(event)
                  .compose(
                      ids ->
                          Future.all(
                              ids.stream()
                                  .map(id -> deliverIfAllowed(call, id, body, event))
                                  .toList()));
            })
        .map(receipts -> Posts.accepted(receipts.resultAt(0)));
  }

  private Future<Receipt> deliverIfAllowed(
      Call call, long projectId, byte[] body, BrowserEvent event) {
    return backend
        .projectSettings()
        .read(projectId, SubmissionSettings.SECTION)
        .compose(
            settings -> {
              String origin = call.header("Origin");
              return origin == null || settings.allows(origin)
                  ? deliver(call, projectId, body, event)
                  : Future.succeededFuture(new Receipt(0, 0, List.of()));
            });
  }

  /** At least one. */
  private Future<List<Long>> projectsOf(PlausibleEvent event) {
    return backend
        .tracking()
        .domains()
        .owners()
        .map(
            owners -> {
              List<Long> ids =
                  event.domains().stream()
                      .filter(owners::containsKey)
                      .map(owners::get)
                      .distinct()
                      .toList();
              if (ids.isEmpty()) {
                throw new Problem(
                    Problem.Code.NOT_FOUND,
                    "No project claims the domain %s. Claim it with PUT /api/v2/projects/{id}/domains/DOMAIN."
                        .formatted(Text.quoted(event.domains().get(0))));
              }
              return ids;
            });
  }

  private Future<Receipt> deliver(Call call, long projectId, byte[] body, BrowserEvent event) {
    Place told = call.senderPlace();
    Submission post = posts.submission(call, body, ZoneOffset.UTC);
    return posts.withTracker(
        projectId,
        told == null ? backend.tracking().places() : address -> told,
        tracker ->
            backend
                .project(projectId)
                .compose(project -> posts.submit(call, project, post, event.format(tracker))));
  }
}
