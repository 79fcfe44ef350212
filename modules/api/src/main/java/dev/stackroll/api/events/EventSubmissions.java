package dev.stackroll.api.events;

import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.maintenance.amendments.AmendmentStore;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.tracking.HitDeriver;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.protocol.tracking.VisitorPlace;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands posts of events to the write path, whichever way they came in. */
@Doc(tag = "events")
public record EventSubmissions(
    Vertx vertx,
    WritePath writePath,
    StoreWatch elasticsearch,
    Projects projects,
    ProjectSettings settings,
    VisitorPlace.Locator places) {
  /** Finds the project that a post is for, which fails if it has just been deleted. */
  public Future<Project> project(long id) {
    return projects.find(id).map(NotFound.ifEmpty("project", id));
  }

  /** Succeeds once the accepted events are committed. They count against the caller's rate. */
  public Future<PostReceipt> submit(
      Caller caller,
      Project project,
      Submission post,
      @Nullable String repeatKey,
      PostFormat format) {
    return writePath
        .submit(project, post, repeatKey, format)
        .onSuccess(receipt -> caller.spend(receipt.accepted()));
  }

  /**
   * Runs a post of analytics events with a {@link HitDeriver} that has the project's options.
   *
   * @param knownPlace the sender's place if a proxy has named it, so that it is not looked up
   */
  public Future<PostReceipt> withHitDeriver(
      long projectId,
      @Nullable VisitorPlace knownPlace,
      Function<HitDeriver, Future<PostReceipt>> submit) {
    return settings
        .read(projectId, TrackingOptions.SECTION)
        .map(
            options -> new HitDeriver(options, knownPlace == null ? places : address -> knownPlace))
        .compose(deriver -> submit.apply(deriver).map(receipt -> withDropped(receipt, deriver)));
  }

  @Route(at = "POST /api/v2/flush", needs = Need.READ)
  @Doc(summary = "Wait until everything accepted so far shows in every read", reply = "It does.")
  public Future<Void> flush() {
    return elasticsearch
        .untilDown(writePath::flush)
        .compose(flushed -> AmendmentStore.APPLY.ask(vertx, Endpoint.Nothing.NOTHING))
        .mapEmpty();
  }

  /** What the tracker drops counts as accepted, since sending it again would not help. */
  private PostReceipt withDropped(PostReceipt receipt, HitDeriver deriver) {
    deriver.dropReasons().forEachEntry(writePath::countDropped);
    int accepted = receipt.accepted() + deriver.dropReasons().size();
    return new PostReceipt(accepted, receipt.repeats(), receipt.rejected());
  }
}
