package dev.stackroll.api.events;

import dev.stackroll.analytics.amendments.Amendments;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.Receipt;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Project;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.protocol.tracking.Tracker;
import dev.stackroll.protocol.tracking.TrackingOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands posts of events to the write path, whichever way they came in. */
@Doc(tag = "events")
public record EventSubmissions(
    Vertx vertx,
    WritePath writePath,
    Projects projects,
    ProjectSettings settings,
    Place.Locator places) {
  /** Finds the project that a post is for, which fails if it has just been deleted. */
  public Future<Project> project(long id) {
    return projects.find(id).map(NotFound.ifEmpty("project", id));
  }

  /** Succeeds once the accepted events are committed. They count against the caller's rate. */
  public Future<Receipt> submit(
      Caller caller, Project project, Submission post, @Nullable String repeatKey, Format format) {
    return writePath
        .submit(project, post, repeatKey, format)
        .onSuccess(receipt -> caller.spend(receipt.accepted()));
  }

  /**
   * Lends a post of analytics events the project's tracker.
   *
   * @param knownPlace the sender's place if a proxy has named it, so that it is not looked up
   */
  public Future<Receipt> withTracker(
      long projectId, @Nullable Place knownPlace, Function<Tracker, Future<Receipt>> submit) {
    return settings
        .read(projectId, TrackingOptions.SECTION)
        .map(options -> new Tracker(options, knownPlace == null ? places : address -> knownPlace))
        .compose(tracker -> submit.apply(tracker).map(receipt -> withDropped(receipt, tracker)));
  }

  @Route(at = "POST /api/v2/flush", needs = Need.READ)
  @Doc(summary = "Wait until everything accepted so far shows in every read", reply = "It does.")
  public Future<Void> flush() {
    return writePath
        .flush()
        .compose(flushed -> Amendments.APPLY.ask(vertx, Endpoint.Nothing.NOTHING))
        .mapEmpty();
  }

  /** What the tracker drops counts as accepted, since sending it again would not help. */
  private Receipt withDropped(Receipt receipt, Tracker tracker) {
    tracker.dropped().forEachEntry(writePath::countDropped);
    int accepted = receipt.accepted() + tracker.dropped().size();
    return new Receipt(accepted, receipt.repeats(), receipt.rejected());
  }
}
