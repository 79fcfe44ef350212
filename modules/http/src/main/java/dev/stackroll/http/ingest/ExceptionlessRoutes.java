package dev.stackroll.http.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.api.projects.ClientSettings;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.http.auth.SentKeys;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.maintenance.amendments.Amendment;
import dev.stackroll.maintenance.amendments.AmendmentStore;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.PostBody;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.body.UnvalidatedJson;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.scrubbing.Scrubber;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves what Exceptionless clients call beside posting events. */
@Doc(tag = "clients")
public record ExceptionlessRoutes(
    PostReader posts, ProjectSettings settings, AmendmentStore amendments) {
  private static final Set<String> EVENT_FIELDS =
      Set.of("type source message date count value geo tags release environment".split(" ", -1));
  private static final Pattern EMAIL = Pattern.compile("[^@\\s]++@[^@\\s]++");

  /** A longer reference or user names no stored event. */
  private static final int MAX_TARGET_LENGTH = 256;

  @InQuery
  public record ConfigParameters(@Property("The version that the client has.") String v) {}

  @InQuery
  public record HeartbeatParameters(
      @Property("Its reference id, or its user.") String id,
      @Property(as = Boolean.class) @Nullable String close) {}

  /** Tells a client when its settings are out of date. A failure must not look like a lost post. */
  static <T> Future<Reply<T>> withConfigVersion(
      ProjectSettings settings, HttpCall call, Reply<T> reply) {
    return settings
        .readVersioned(call.projectId(), ClientSettings.SECTION)
        .map(found -> reply.withHeader("X-Exceptionless-ConfigVersion", "" + found.version()))
        .otherwise(reply);
  }

  @Route(at = "GET /api/v2/projects/config", needs = Need.CONFIGURE_CLIENT)
  @Doc(
      summary = "The settings that a client obeys; 304 if it has this version",
      reply = "The settings and their version.")
  public Future<Reply<ClientSettings>> getClientConfig(HttpCall call, ConfigParameters known) {
    return settings
        .readVersioned(call.projectId(), ClientSettings.SECTION)
        .map(
            found ->
                known.v().equals(Integer.toString(found.version()))
                    ? Reply.<ClientSettings>empty().withStatus(304)
                    : Reply.of(new ClientSettings(found.value().settings(), found.version())));
  }

  @Route(at = "GET /api/v2/projects/{project}/config", needs = Need.CONFIGURE_CLIENT)
  @Doc(summary = "The same for a project", reply = "The settings and their version.")
  public Future<Reply<ClientSettings>> getClientConfigForProject(
      HttpCall call, ConfigParameters known) {
    return getClientConfig(call, known);
  }

  @Route(at = "GET /api/v2/events/session/heartbeat", needs = Need.SUBMIT, status = 200)
  @Doc(summary = "Lengthen or close a session event", reply = "It is noted.")
  public Future<Void> sendHeartbeat(HttpCall call, HeartbeatParameters beat) {
    ObjectNode content = Json.object().put("close", Boolean.parseBoolean(beat.close()));
    return beat.id().isEmpty() || beat.id().length() > MAX_TARGET_LENGTH
        ? Future.succeededFuture()
        : amendments.add(call.projectId(), Amendment.Kind.HEARTBEAT, beat.id(), content);
  }

  @Route(at = "GET /api/v2/events/submit", needs = Need.SUBMIT, status = 200)
  @Route.AlsoInProject("submitByGetForProject")
  @Doc(
      summary = "Submit one event in the query; other parameters go to its data",
      parameters = SentFormats.EventInQuery.class,
      reply = "It is committed.")
  public Future<Void> submitByGet(HttpCall call) {
    return posts
        .submitWithoutBody(call, project -> formatOf(eventInQuery(call, project)))
        .mapEmpty();
  }

  @Route(at = "GET /api/v2/events/submit/{type}", needs = Need.SUBMIT, status = 200)
  @Route.AlsoInProject("submitTypeByGetForProject")
  @Doc(summary = "The same with the type in the path", reply = "It is committed.")
  public Future<Void> submitTypeByGet(HttpCall call) {
    String type = call.pathParameter("type");
    return posts
        .submitWithoutBody(call, project -> formatOf(eventInQuery(call, project).put("type", type)))
        .mapEmpty();
  }

  @Route(
      at = "POST /api/v2/events/by-ref/{reference}/user-description",
      needs = Need.SUBMIT,
      status = 202)
  @Route.AlsoInProject("describeEventForProject")
  @Doc(
      summary = "Add a user's words to an event, which may arrive later",
      body = @Doc.Content(SentFormats.UserDescription.class),
      reply = "They are committed.")
  public Future<Reply<Void>> describeEvent(HttpCall call) {
    String reference = Text.truncate(call.pathParameter("reference"), MAX_TARGET_LENGTH);
    List<JsonNode> read = new ArrayList<>();
    // The words go through the event reader, to be repaired and scrubbed as inside their event.
    PostFormat description =
        (submission, events, sink) -> {
          read.add(requireDescription(descriptionIn(submission, events)));
          return List.of();
        };
    return posts
        .submit(call, description)
        .compose(
            receipt ->
                amendments.add(
                    call.projectId(), Amendment.Kind.DESCRIPTION, reference, read.get(0)))
        .compose(stored -> withConfigVersion(settings, call, Reply.<Void>empty()));
  }

  private static PostFormat formatOf(ObjectNode event) {
    return (submission, events, sink) -> {
      sink.acceptStacked(events.read(new UnvalidatedJson(event, List.of()), submission), 0);
      return List.of();
    };
  }

  private static ObjectNode eventInQuery(HttpCall call, Project project) {
    ObjectNode event = Json.object().put("type", "log");
    ObjectNode data = event.putObject("data");
    for (Map.Entry<String, List<String>> parameter : call.parameters().values().entrySet()) {
      String name = parameter.getKey();
      String lower = Text.lower(name);
      String value = String.join(",", parameter.getValue());
      boolean isKey =
          SentKeys.PARAMETERS.contains(lower)
              || value.equals(project.key())
              || value.equals(project.serverKey());
      switch (lower) {
        case "reference" -> event.put("reference_id", value);
        case "identity" -> data.withObjectProperty("@user").put("identity", value);
        case "identity.name" -> data.withObjectProperty("@user").put("name", value);
        default -> {
          if (EVENT_FIELDS.contains(lower)) {
            event.put(lower, value);
          } else if (!isKey) {
            data.put(name.equals("@user") ? "_@user" : name, value);
          }
        }
      }
    }
    return event;
  }

  private static JsonNode descriptionIn(Submission submission, EventReader events) {
    PostBody body = events.entryReader().bodyOf(submission);
    UnvalidatedJson sent;
    try (Reader text = body.openText()) {
      sent = UnvalidatedJson.read(events.entryReader(), text);
    } catch (IOException e) {
      throw body.damagedProblem(e);
    }
    ObjectNode event =
        Json.object().set(Amendment.DESCRIPTION_KEY, sent == null ? null : sent.json());
    JsonNode data = events.read(new UnvalidatedJson(event, List.of()), submission).event().data();
    return data.path(Amendment.DESCRIPTION_KEY);
  }

  private static JsonNode requireDescription(JsonNode sent) {
    if (!sent.has("description") && !sent.has("email_address")) {
      throw Refusal.ofField(
          "description", "Send a JSON object with a description, an email_address or both.");
    }
    String email = sent.path("email_address").asText();
    if (sent.has("email_address")
        && !EMAIL.matcher(email.strip()).matches()
        && !email.contains(Scrubber.FILTERED)) {
      throw Refusal.ofField(
          "email_address", "The email_address is not one. Correct it, or leave it out.");
    }
    return sent;
  }
}
