package dev.stackroll.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.NamedProjects;
import dev.stackroll.ingest.Receipt;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.Notices;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.tracking.TrackFormat;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of some routes for callers outside HTTP, with the routes' own code. Usable from any
 * verticle.
 */
public final class Operations {
  /** Stats take these too and ignore the paging, as their route does. */
  private static final List<String> SEARCH_FIELDS =
      List.of(
          "filter", "time", "time_zone", "offset", "sort", "limit", "before", "after", "include");

  private final Vertx vertx;
  private final Backend backend;
  private final HttpSettings settings;
  private final Access access;
  private final SubmissionGate gate;
  private final Reads reads;
  private final Rankings rankings;
  private final Posts posts;
  private final NamedProjects namedProjects;

  public Operations(Vertx vertx, HttpSettings settings, Backend backend, Allowances allowances) {
    this.vertx = vertx;
    this.backend = backend;
    this.settings = settings;
    access = new Access(backend);
    gate = new SubmissionGate(backend, allowances);
    reads = new Reads(backend);
    rankings = new Rankings(vertx, reads);
    posts = new Posts(backend, settings.maxBodyBytes());
    namedProjects = new NamedProjects(backend.database(), backend.projects());
  }

  /** As the holder of a key or token. The answer is a JSON object in UTF-8. */
  public Future<byte[]> perform(String secret, OperationRequest request) {
    Route.Need need = request.operation().need();
    return access
        .admitHolder(need, secret, request.projectId())
        .compose(
            caller ->
                caller.role() == null
                    ? gate.admitProgram(need, caller, secret)
                    : Future.succeededFuture(caller))
        .compose(caller -> answer(caller, request));
  }

  /** As the program that embeds the server, which may do everything. */
  public Future<byte[]> performTrusted(OperationRequest request) {
    return access.admitOperator(request.projectId()).compose(caller -> answer(caller, request));
  }

  /** The projects that a token may read now. It fails as a read would. */
  public Future<Scope> readableBy(String secret, @Nullable String projectId) {
    return access.admitHolder(Route.Need.READ, secret, projectId).map(Caller::scope);
  }

  /** The {@code code} that a route would give for this failure, unless it is a bug. */
  public static Optional<String> codeOf(Throwable failure) {
    return ProblemReplies.codeOf(failure);
  }

  /** As the live WebSocket shows it. */
  public static ObjectNode view(Notices.ChangedStack stack) {
    return Views.change(stack);
  }

  private Future<byte[]> answer(Caller caller, OperationRequest request) {
    int maxBytes = request.operation().need().submits() ? settings.maxBodyBytes() : Form.MAX_BYTES;
    byte[] body = request.body();
    if (body.length > maxBytes) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "The body is over the limit of %d bytes. Send less at a time.".formatted(maxBytes));
    }
    return switch (request.operation()) {
      case SUBMIT -> written(post(caller, request, Format.EVENTS).map(Posts::view));
      case TRACK ->
          written(
              posts
                  .withTracker(
                      projectOf(caller, request),
                      backend.tracking().places(),
                      tracker -> post(caller, request, new TrackFormat(tracker)))
                  .map(Posts::view));
      case FLUSH -> written(IngestRoutes.flushAll(vertx, backend).map(Json.object()));
      case RANK_STACKS ->
          written(rankings.page(caller, search(body), Queries.RANK_STACKS).map(Operations::paged));
      case STACK_STATS -> written(rankings.stats(caller, search(body)));
      case QUERY -> query(projectOf(caller, request), request);
      case LIST_PROJECTS -> written(projects(caller).map(Operations::paged));
      case CREATE_PROJECT -> written(newProject(caller, body, backend.projects()::create));
      case ENSURE_PROJECT -> written(newProject(caller, body, namedProjects::ensure));
    };
  }

  /** Only a key implies its project: a token's projects can change. */
  private static long projectOf(Caller caller, OperationRequest request) {
    if (request.projectId() == null && caller.role() != null) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "This request is for one project. Name it in the header project_id.");
    }
    return caller.onlyProject().orElseThrow();
  }

  private Future<Receipt> post(Caller caller, OperationRequest request, Format format) {
    return backend
        .project(projectOf(caller, request))
        .compose(
            project -> {
              var post =
                  new Submission(
                      request.body(),
                      null,
                      UTF_8,
                      backend.clock().instant(),
                      project.timeZone(),
                      request.senderAddress(),
                      null);
              return posts.submit(
                  caller, project, post, Call.headerValue(request.idempotencyKey()), format);
            });
  }

  private static Parameters search(byte[] body) {
    return Parameters.of(Form.read(body, SEARCH_FIELDS));
  }

  private Future<byte[]> query(long projectId, OperationRequest request) {
    AnalyticsQuery query =
        QueryRoutes.read(
            new QueryForm(Form.read(request.body(), List.of(QueryRoutes.FIELDS))),
            AnalyticsQuery.of(projectId, backend.clock().instant(), request.ticket()));
    return Analytics.QUERY
        .ask(vertx, query)
        .compose(result -> vertx.executeBlocking(() -> QueryRoutes.write(result), false));
  }

  private Future<Page<JsonNode>> projects(Caller caller) {
    return backend
        .projects()
        .list(caller.scope())
        .map(
            all ->
                new Page<>(
                    all.stream().map(project -> shown(caller, project)).toList(),
                    null,
                    null,
                    null));
  }

  private Future<JsonNode> newProject(
      Caller caller, byte[] body, BiFunction<String, ZoneId, Future<Project>> maker) {
    return ProjectRoutes.make(Form.read(body, List.of(ProjectRoutes.NEW_FIELDS)), maker)
        .map(project -> shown(caller, project));
  }

  private JsonNode shown(Caller caller, Project project) {
    return ProjectRoutes.view(caller, settings.publicBase(), project);
  }

  private static JsonNode paged(Page<JsonNode> page) {
    ObjectNode json = Json.object();
    json.putArray("rows").addAll(page.rows());
    Views.putIfPresent(json, "previous", page.previous());
    Views.putIfPresent(json, "next", page.next());
    return page.total() == null ? json : json.put("total", page.total());
  }

  private static Future<byte[]> written(Future<? extends JsonNode> json) {
    return json.map(Json::bytes);
  }
}
