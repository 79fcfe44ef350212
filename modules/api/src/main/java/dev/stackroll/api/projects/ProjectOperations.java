package dev.stackroll.api.projects;

import com.google.common.collect.Lists;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.Edit;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.filter.time.TimeZoneParser;
import dev.stackroll.maintenance.removal.RemovalEndpoints;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.formats.EmailAddresses;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Creates, shows, renames and deletes projects, replaces their keys, and erases their visitors. */
@Doc(tag = "projects", reply = "The project.")
public record ProjectOperations(Vertx vertx, Projects projects) {

  public record NewProject(
      @Property(min = 1, max = BodyReader.MAX_NAME_LENGTH) String name,
      @Property(value = "An IANA name.", byDefault = "UTC") String timeZone) {}

  public record Renaming(@Property(max = BodyReader.MAX_NAME_LENGTH) String name) {}

  public enum KeyKind {
    KEY,
    SERVER_KEY
  }

  public record KeyRotation(KeyKind key) {}

  /** White space is part of a user's identity, so the id is not stripped. */
  public record Erasure(
      @Property(
              value =
                  "A tracked event's visitor, or the identity or e-mail address of an event's user.",
              exact = true)
          String id) {}

  @Schema(
      name = "Project",
      description =
          "A viewer or read token is shown no key, server_key or dsn, and a member no server_key.")
  public record ProjectReply(
      @NumericId long id,
      String name,
      String timeZone,
      @Property(schema = "ProjectRole") ProjectRole role,
      @Property("Submits events. It may be public.") @Nullable String key,
      @Property("The server, key and project as one URL.") @Nullable String dsn,
      @Property("Submits events. Keep it on your servers.") @Nullable String serverKey) {
    /** A key writes, so whoever may only read is shown none. A DSN needs the server's URL. */
    public static ProjectReply of(Project project, Caller caller, @Nullable String baseUrl) {
      ProjectRole role = caller.roleIn(project.id());
      String key = role.includes(ProjectRole.MEMBER) ? project.key() : null;
      String dsn =
          key == null || baseUrl == null
              ? null
              : baseUrl.replaceFirst("://", "://" + key + "@") + "/" + project.id();
      String serverKey = role.includes(ProjectRole.ADMIN) ? project.serverKey() : null;
      return new ProjectReply(
          project.id(), project.name(), project.timeZone().getId(), role, key, dsn, serverKey);
    }
  }

  public record DeletionReply(@NumericId long id) {}

  public record ErasureReply(
      @Property("How many were removed, dead letters included.") long events,
      @Property("False if nobody has this id or address.") boolean matched,
      @Property("Up to 20 ids that were sent with the address. Their other events stay.")
          @Nullable List<String> otherIds,
      @Property("If nobody matched or there are other ids, a sentence that says so.")
          @Nullable String message) {
    static ErasureReply of(String id, RemovalEndpoints.Erased erased) {
      if (erased.events() == 0) {
        return new ErasureReply(
            0, false, null, "Nobody matched, so nothing was erased. " + erasureAdvice(id));
      }
      return erased.otherIds().isEmpty()
          ? new ErasureReply(erased.events(), true, null, null)
          : new ErasureReply(
              erased.events(),
              true,
              erased.otherIds(),
              "Events that lack the address stay. It was sent with these ids, so erase each that is this person's: "
                  + String.join(", ", erased.otherIds()));
    }
  }

  @Route(at = "POST /api/v2/projects", needs = Need.ADMIN, status = 201)
  @Doc(summary = "Create a project (admin)")
  public Future<Reply<ProjectReply>> createProject(Call call, NewProject request) {
    String location = call.baseUrl() + "/api/v2/projects/";
    return create(request)
        .map(made -> Reply.of(reply(call, made)).withHeader("Location", location + made.id()));
  }

  public Future<Project> create(NewProject request) {
    return projects.create(request.name(), timeZone(request.timeZone()));
  }

  /** Creates the project only if none has its name. Only the event bus offers this. */
  public Future<Project> ensure(NewProject request) {
    return projects.findOrCreate(request.name(), timeZone(request.timeZone()));
  }

  @Route(at = "GET /api/v2/projects", needs = Need.READ)
  @Doc(summary = "List the token's projects", reply = "All of them, oldest first.")
  public Future<List<ProjectReply>> listProjects(Call call) {
    return list(call.caller(), call.baseUrl());
  }

  public Future<List<ProjectReply>> list(Caller caller, @Nullable String baseUrl) {
    return projects
        .list(caller.scope())
        .map(all -> Lists.transform(all, project -> ProjectReply.of(project, caller, baseUrl)));
  }

  @Route(at = "GET /api/v2/projects/{project}", needs = Need.READ)
  @Doc(summary = "Get a project")
  public Future<ProjectReply> getProject(Call call) {
    return replyIfFound(call, projects.find(call.projectId()));
  }

  @Route(at = "PATCH /api/v2/projects/{project}", needs = Need.MANAGE)
  @Doc(summary = "Rename a project (manage)")
  public Future<ProjectReply> renameProject(Call call, Edit<Renaming> edit) {
    Consumer<Project> check = stored -> edit.requireUnchanged(reply(call, stored));
    return replyIfFound(call, projects.rename(call.projectId(), edit.read().name(), check));
  }

  @Route(at = "POST /api/v2/projects/{project}/rotate-key", needs = Need.MANAGE)
  @Doc(
      summary = "Replace one of a project's keys (manage)",
      reply = "The project. The former key is refused at once.")
  public Future<ProjectReply> rotateKey(Call call, KeyRotation rotation) {
    long id = call.projectId();
    return replyIfFound(
        call,
        rotation.key() == KeyKind.KEY ? projects.rotateKey(id) : projects.rotateServerKey(id));
  }

  @Route(at = "DELETE /api/v2/projects/{project}", needs = Need.ADMIN, status = 202)
  @Doc(
      summary = "Delete a project and all of its data (admin)",
      reply = "Its keys no longer work and no read shows it. Its data goes in the background.")
  public Future<DeletionReply> deleteProject(Call call) {
    long id = call.projectId();
    return RemovalEndpoints.DELETE_PROJECT.ask(vertx, id).map(new DeletionReply(id));
  }

  @Route(at = "POST /api/v2/projects/{project}/erase", needs = Need.MANAGE)
  @Doc(
      summary = "Erase the raw events of one visitor or user (manage)",
      details = "Rollups stay as they are. After any answer but 200, repeat the request.",
      reply = "All that they sent before this request is gone.")
  public Future<ErasureReply> erasePerson(Call call, Erasure erasure) {
    return RemovalEndpoints.ERASE
        .ask(vertx, new RemovalEndpoints.Person(call.projectId(), erasure.id()))
        .map(erased -> ErasureReply.of(erasure.id(), erased));
  }

  /** Reads the field {@code time_zone} of a body. */
  public static ZoneId timeZone(String name) {
    try {
      return TimeZoneParser.parse(name, null).orElseThrow();
    } catch (Problem unknown) {
      throw Refusal.ofField("time_zone", unknown.getMessage());
    }
  }

  /** An erasure cannot be undone, so the server never guesses at another id. */
  private static String erasureAdvice(String id) {
    if (!id.equals(id.strip())) {
      return "The id has white space around it, which counts as part of it. Try it without.";
    }
    return EmailAddresses.hasNameAndDomain(id)
        ? "No stored event has this e-mail address. If the person was sent without it, give their id."
        : "The id must be exactly as it was sent, in the same letter case. Its events may also have expired, or have been erased already.";
  }

  private static Future<ProjectReply> replyIfFound(Call call, Future<Optional<Project>> found) {
    return found.map(NotFound.ifEmpty("project", call.projectId())).map(each -> reply(call, each));
  }

  private static ProjectReply reply(Call call, Project project) {
    return ProjectReply.of(project, call.caller(), call.baseUrl());
  }
}
