package dev.stackroll.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.AccessControl;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.access.SubmissionGate;
import dev.stackroll.api.analytics.QueryOperations;
import dev.stackroll.api.analytics.QueryRequest;
import dev.stackroll.api.events.EventSubmissions;
import dev.stackroll.api.events.ReceiptReply;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.QueryParameters;
import dev.stackroll.api.projects.ProjectOperations;
import dev.stackroll.api.stacks.FilterWarnings;
import dev.stackroll.api.stacks.SelectionParameters;
import dev.stackroll.api.stacks.StackChartOperations;
import dev.stackroll.api.stacks.StackOperations;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.Page;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.tracking.TrackFormat;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits requests from the event bus, and hands each to its operation. Any verticle may use it.
 *
 * @param publicUrl without it, a project is shown with no DSN
 */
public record BusOperations(
    StoreWatch postgres,
    AccessControl access,
    SubmissionGate gate,
    EventSubmissions submissions,
    StackOperations stacks,
    StackChartOperations charts,
    QueryOperations queries,
    ProjectOperations projects,
    Clock clock,
    int maxPostBytes,
    @Nullable String publicUrl) {
  /** Stats take these too and ignore the paging, as their route does. */
  private static final List<String> RANKING_FIELDS =
      List.of(
          "filter", "time", "time_zone", "offset", "sort", "limit", "before", "after", "include");

  /** Acts for the holder of a key or token. The answer is a JSON object in UTF-8. */
  Future<byte[]> perform(String secret, BusRequest request) {
    return whilePostgresAnswers(request, () -> admit(secret, request));
  }

  private Future<Caller> admit(String secret, BusRequest request) {
    Need need = request.operation().need;
    return access
        .admitKeyOrToken(need, secret, request.projectId())
        .compose(
            caller ->
                caller.role() == null
                    ? gate.admit(need, caller, secret, null)
                    : Future.succeededFuture(caller));
  }

  /** Acts for the program that embeds the server, which may do everything. */
  Future<byte[]> performTrusted(BusRequest request) {
    return whilePostgresAnswers(request, () -> access.admitOperator(request.projectId()));
  }

  private Future<byte[]> whilePostgresAnswers(
      BusRequest request, Supplier<Future<Caller>> admission) {
    Supplier<Future<byte[]>> work =
        () -> admission.get().compose(caller -> answer(caller, request));
    return request.operation().need.submits()
        ? postgres.namingOutage(work.get())
        : postgres.untilDown(work);
  }

  /** Gives the projects that a token may read now, or fails as a read would. */
  Future<ProjectScope> readableBy(String secret, @Nullable String projectId) {
    return access.admitKeyOrToken(Need.READ, secret, projectId).map(Caller::scope);
  }

  private Future<byte[]> answer(Caller caller, BusRequest request) {
    int maxBytes = request.operation().need.submits() ? maxPostBytes : BodyReader.MAX_BYTES;
    byte[] body = request.body();
    if (body.length > maxBytes) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "The body is over the limit of %d bytes. Send less at a time.".formatted(maxBytes));
    }
    return switch (request.operation()) {
      case SUBMIT -> json(post(caller, request, PostFormat.EXCEPTIONLESS).map(ReceiptReply::of));
      case TRACK -> json(track(caller, request).map(ReceiptReply::of));
      case FLUSH -> json(submissions.flush().map(Map.of()));
      case RANK_STACKS -> {
        var asked = parameters(body).read(StackOperations.RankingParameters.class);
        yield withWarnings(asked.selection(), () -> stacks.rank(caller, asked));
      }
      case STACK_STATS -> {
        var asked = parameters(body).read(SelectionParameters.class);
        yield withWarnings(asked, () -> charts.stats(caller, asked));
      }
      case QUERY ->
          queries.answerAsJson(
              projectOf(caller, request),
              request.ticket(),
              BodyReader.read(body, QueryRequest.class));
      case LIST_PROJECTS ->
          json(projects.list(caller, publicUrl).map(all -> new Page<>(all, null, null, null)));
      case CREATE_PROJECT -> json(makeProject(caller, body, projects::create));
      case ENSURE_PROJECT -> json(makeProject(caller, body, projects::ensure));
    };
  }

  /** A reply on the bus has no headers, so the filter's warnings go in its body. */
  private Future<byte[]> withWarnings(SelectionParameters asked, Supplier<Future<?>> read) {
    return FilterWarnings.about(stacks.vertx(), asked.filter())
        .compose(
            warnings ->
                json(
                    warnings.isEmpty()
                        ? read.get()
                        : read.get()
                            .map(reply -> ApiJson.tree(reply).putPOJO("warnings", warnings))));
  }

  private Future<PostReceipt> track(Caller caller, BusRequest request) {
    return submissions.withHitDeriver(
        projectOf(caller, request),
        null,
        deriver -> post(caller, request, new TrackFormat(deriver)));
  }

  private Future<PostReceipt> post(Caller caller, BusRequest request, PostFormat format) {
    String sent = request.idempotencyKey();
    String idempotencyKey = sent == null || sent.isBlank() ? null : Text.storable(sent);
    return submissions
        .project(projectOf(caller, request))
        .compose(
            project ->
                submissions.submit(
                    caller, project, submission(request, project), idempotencyKey, format));
  }

  private Submission submission(BusRequest request, Project project) {
    String sender = request.senderAddress();
    return new Submission(
        request.body(), null, UTF_8, clock.instant(), project.timeZone(), sender, null);
  }

  private Future<?> makeProject(
      Caller caller, byte[] body, Function<ProjectOperations.NewProject, Future<Project>> make) {
    return make.apply(BodyReader.read(body, ProjectOperations.NewProject.class))
        .map(project -> ProjectOperations.ProjectReply.of(project, caller, publicUrl));
  }

  /** Only a key implies its project, because a token's projects can change. */
  private static long projectOf(Caller caller, BusRequest request) {
    if (request.projectId() == null && caller.role() != null) {
      throw Refusal.invalidRequest(
          "This request is for one project. Name it in the header project_id.");
    }
    return caller.onlyProject().orElseThrow();
  }

  private static QueryParameters parameters(byte[] body) {
    return QueryParameters.ofJson(BodyReader.parse(body, RANKING_FIELDS));
  }

  private static Future<byte[]> json(Future<?> reply) {
    return reply.map(ApiJson::bytes);
  }
}
