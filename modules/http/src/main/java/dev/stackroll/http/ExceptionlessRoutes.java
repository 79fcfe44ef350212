package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.analytics.amendments.Amendment;
import dev.stackroll.analytics.amendments.Amendments;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.Body;
import dev.stackroll.protocol.Draft;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Scrubber;
import dev.stackroll.protocol.Submission;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Exceptionless clients call beside posting events. */
final class ExceptionlessRoutes {
  private static final Set<String> EVENT_FIELDS =
      Set.of(
          "type",
          "source",
          "message",
          "date",
          "count",
          "value",
          "geo",
          "tags",
          "release",
          "environment");
  private static final Pattern EMAIL = Pattern.compile("[^@\\s]++@[^@\\s]++");

  /** Longer ones name no stored event. */
  private static final int MAX_TARGET_LENGTH = 256;

  private final Backend backend;
  private final Posts posts;
  private final Amendments amendments;

  ExceptionlessRoutes(Backend backend, HttpSettings settings) {
    this.backend = backend;
    posts = new Posts(backend, settings.maxBodyBytes());
    amendments = new Amendments(backend.database(), backend.clock());
  }

  /** They must be mounted before the routes that take any word for an id. */
  List<Route> routes() {
    List<Route> routes =
        new ArrayList<>(new SettingsRoutes<>(backend, ClientSettings.SECTION).routes());
    routes.add(
        Route.get(Route.API + "/projects/config", Route.Need.CONFIGURE_CLIENT, this::config));
    routes.add(Route.get(Route.PROJECT_API + "/config", Route.Need.CONFIGURE_CLIENT, this::config));
    routes.add(
        Route.get(Route.API + "/events/session/heartbeat", Route.Need.SUBMIT, this::heartbeat));
    for (String base : List.of(Route.API, Route.PROJECT_API)) {
      routes.add(Route.get(base + "/events/submit", Route.Need.SUBMIT, call -> submit(call, null)));
      routes.add(
          Route.get(
              base + "/events/submit/:type",
              Route.Need.SUBMIT,
              call -> submit(call, call.pathParameter("type"))));
      routes.add(
          Route.post(
              base + "/events/by-ref/:reference/user-description",
              Route.Need.SUBMIT,
              this::describe));
    }
    return routes;
  }

  /**
   * Tells a client when its settings are out of date. A failure here must not look like a lost
   * post.
   */
  static Future<Reply> withConfigVersion(Backend backend, Call call, Reply reply) {
    return backend
        .projectSettings()
        .readVersioned(call.projectId(), ClientSettings.SECTION)
        .map(
            found ->
                reply.withHeader(
                    "X-Exceptionless-ConfigVersion", Integer.toString(found.version())))
        .otherwise(reply);
  }

  private Future<Reply> config(Call call) {
    return backend
        .projectSettings()
        .readVersioned(call.projectId(), ClientSettings.SECTION)
        .map(
            found ->
                call.parameters()
                        .find("v")
                        .filter(Integer.toString(found.version())::equals)
                        .isPresent()
                    ? Reply.empty(304)
                    : Reply.ok(found.value().write().put("version", found.version())));
  }

  private Future<Reply> submit(Call call, @Nullable String type) {
    return backend
        .project(call.projectId())
        .compose(
            project -> {
              var event = new Draft(eventIn(call, type, project), List.of());
              Format one =
                  (submission, events, sink) -> {
                    sink.stacked(events.read(event, submission), 0);
                    return List.of();
                  };
              return posts.submit(
                  call, project, posts.submission(call, new byte[0], project.timeZone()), one);
            })
        .map(Reply.empty(200));
  }

  private static ObjectNode eventIn(Call call, @Nullable String type, Project project) {
    ObjectNode event = Json.object().put("type", "log");
    ObjectNode data = event.putObject("data");
    call.parameters()
        .forEach(
            (name, value) -> {
              String lower = Text.lower(name);
              switch (lower) {
                case "reference" -> event.put("reference_id", value);
                case "identity" -> data.withObjectProperty("@user").put("identity", value);
                case "identity.name" -> data.withObjectProperty("@user").put("name", value);
                default -> {
                  if (EVENT_FIELDS.contains(lower)) {
                    event.put(lower, value);
                  } else if (!Credentials.PARAMETERS.contains(lower)
                      && !value.equals(project.key())
                      && !value.equals(project.serverKey())) {
                    data.put(name.equals("@user") ? "_@user" : name, value);
                  }
                }
              }
            });
    return type == null ? event : event.put("type", type);
  }

  private Future<Reply> heartbeat(Call call) {
    Optional<String> id =
        call.parameters().find("id").filter(text -> text.length() <= MAX_TARGET_LENGTH);
    ObjectNode content =
        Json.object()
            .put("close", call.parameters().find("close").map(Boolean::parseBoolean).orElse(false));
    return id.map(
            target -> amendments.add(call.projectId(), Amendment.Kind.HEARTBEAT, target, content))
        .orElseGet(Future::succeededFuture)
        .map(Reply.empty(200));
  }

  private Future<Reply> describe(Call call) {
    String reference = Text.cut(call.pathParameter("reference"), MAX_TARGET_LENGTH);
    List<JsonNode> read = new ArrayList<>();
    // It goes through the reader, to be repaired and scrubbed as it would be inside its event.
    Format description =
        (submission, events, sink) -> {
          read.add(descriptionIn(submission, events));
          return List.of();
        };
    return posts
        .submit(call, description)
        .compose(
            receipt ->
                amendments.add(
                    call.projectId(), Amendment.Kind.DESCRIPTION, reference, read.get(0)))
        .compose(stored -> withConfigVersion(backend, call, Reply.empty(202)));
  }

  private static JsonNode descriptionIn(Submission submission, EventReader events) {
    Body body = events.entries().body(submission);
    Draft sent;
    try (Reader text = body.open()) {
      sent = Draft.read(events.entries(), text);
    } catch (IOException e) {
      throw body.damaged(e);
    }
    ObjectNode event =
        Json.object().set(Amendment.DESCRIPTION_KEY, sent == null ? null : sent.json());
    JsonNode description =
        events
            .read(new Draft(event, List.of()), submission)
            .event()
            .data()
            .path(Amendment.DESCRIPTION_KEY);
    if (!description.has("description") && !description.has("email_address")) {
      throw Refusal.ofField(
          "description", "Send a JSON object with a description, an email_address or both.");
    }
    if (description.has("email_address")
        && !EMAIL.matcher(description.path("email_address").asText().strip()).matches()
        && !description.path("email_address").asText().contains(Scrubber.FILTERED)) {
      throw Refusal.ofField(
          "email_address", "The email_address is not one. Correct it, or leave it out.");
    }
    return description;
  }
}
