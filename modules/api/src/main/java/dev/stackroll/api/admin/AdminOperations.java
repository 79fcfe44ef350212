package dev.stackroll.api.admin;

import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.HexId;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.IdPaging;
import dev.stackroll.api.operation.Route;
import dev.stackroll.ingest.PipelineHealth;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.deadletter.DeadLetter;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.maintenance.removal.RemovalEndpoints;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Shows the health of ingestion, replays dead letters, and starts maintenance jobs on request. */
@Doc(tag = "admin")
public record AdminOperations(Vertx vertx, WritePath writePath, List<StoreWatch> stores) {
  public record ReplayRequest(
      @Property("Without it, all are replayed.") @NumericId @Nullable List<Long> ids) {}

  @Schema(name = "Pipeline")
  public record PipelineReply(
      @Property("Accepted and not yet rolled up.") long backlogEvents,
      long backlogBytes,
      @Property("At this size, posts are refused.") long backlogLimitBytes,
      @Property("Of its oldest event.") double backlogAgeSeconds,
      @Property("Kept in memory after a failed flush.") long retainedRows,
      @Property("Stored now.") long deadLetters,
      @Property("Since the server started.") long eventsAccepted,
      @Property("Since the server started.") long flushFailures,
      @Property("The stores that do not answer.") List<StoreOutage> outages) {
    static PipelineReply of(PipelineHealth health, List<StoreOutage> outages) {
      return new PipelineReply(
          health.backlogEvents(),
          health.backlogBytes(),
          health.backlogLimitBytes(),
          Math.max(0, health.backlogAge().toMillis()) / 1e3,
          health.retainedRows(),
          health.deadLetters(),
          health.eventsAccepted(),
          health.flushFailures(),
          outages);
    }
  }

  /** The event stays text, since it may be a dead letter because it cannot be read. */
  @Schema(name = "DeadLetter")
  public record DeadLetterReply(
      @NumericId long id,
      @HexId String eventId,
      @NumericId long projectId,
      @Property(optional = true) @HexId @ShownIfNull @Nullable String stackId,
      Instant createdUtc,
      Instant failedUtc,
      String reason,
      @Property("The event as it was journaled.") String eventJson) {
    static DeadLetterReply of(DeadLetter letter) {
      return new DeadLetterReply(
          letter.id(),
          letter.eventId(),
          letter.projectId(),
          letter.stackId(),
          letter.arrival(),
          letter.failedAt(),
          letter.reason(),
          letter.eventJson());
    }
  }

  @Route(at = "GET /api/v2/admin/pipeline", needs = Need.ADMIN)
  @Doc(summary = "Check how ingestion is doing (admin)", reply = "Its present figures.")
  public Future<PipelineReply> getPipeline() {
    return writePath.health().map(health -> PipelineReply.of(health, StoreOutage.among(stores)));
  }

  @Route(at = "GET /api/v2/admin/dead-letters", needs = Need.ADMIN)
  @Doc(summary = "List the events that the index refused for good (admin)", reply = "Oldest first.")
  public Future<Page<DeadLetterReply>> listDeadLetters(IdPaging paging) {
    int limit = paging.limit().upTo(DeadLetters.MAX_LIMIT);
    return writePath
        .deadLetters()
        .list(paging.afterId("dead letter", 0), limit)
        .map(page -> page.map(DeadLetterReply::of));
  }

  @Route(at = "POST /api/v2/admin/dead-letters/replay", needs = Need.ADMIN)
  @Doc(
      summary = "Index dead letters again (admin)",
      reply = "Those that failed again stay, with their new reason.")
  public Future<DeadLetters.Replayed> replayDeadLetters(ReplayRequest request) {
    DeadLetters letters = writePath.deadLetters();
    List<Long> ids = request.ids();
    return (ids == null ? letters.replayAll() : letters.replay(List.copyOf(new TreeSet<>(ids))))
        .compose(
            replayed -> CopierEndpoints.SYNC.ask(vertx, Endpoint.Nothing.NOTHING).map(replayed));
  }

  @Route(at = "POST /api/v2/admin/stack-index/rebuild", needs = Need.ADMIN)
  @Doc(
      summary = "Rebuild the stack lookup index from PostgreSQL, and swap it in (admin)",
      reply = "The new index is in use.")
  public Future<CopierEndpoints.RebuiltIndex> rebuildStackIndex() {
    return CopierEndpoints.REBUILD.ask(vertx, Endpoint.Nothing.NOTHING);
  }

  @Route(at = "POST /api/v2/admin/sweep", needs = Need.ADMIN)
  @Doc(
      summary = "Remove expired and deleted data from the disk now, as happens every hour (admin)",
      reply = "The sweep has finished.")
  public Future<Void> sweep() {
    return RemovalEndpoints.SWEEP.ask(vertx, Endpoint.Nothing.NOTHING).mapEmpty();
  }
}
