package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;
import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.stackroll.catalog.StackTriage;
import dev.stackroll.catalog.StackTriage.Target;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Release;
import dev.stackroll.model.Scope;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.Copier;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.ListQuery;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Changes stacks, singly or in bulk. A change is answered once it shows in every read. */
final class TriageRoutes {
  /** One transaction holds all their row locks, and the writers wait for it. */
  static final int MAX_IDS = ListQuery.MAX_LIMIT;

  private static final Duration SHORTEST_SNOOZE = Duration.ofMinutes(5);
  private static final int MAX_LINK_LENGTH = 2_000;
  private static final Pattern LINK =
      Pattern.compile("https?://[^/?#\\p{Z}\\p{C}][^\\p{Z}\\p{C}]*", Pattern.CASE_INSENSITIVE);

  /** What HTTP libraries post when they are given nothing to send. */
  private static final Set<String> EMPTY_BODIES = Set.of("", "{}", "null", "\"\"");

  private static final Set<StackStatus> SETTABLE =
      Set.of(StackStatus.OPEN, StackStatus.FIXED, StackStatus.IGNORED, StackStatus.DISCARDED);

  /** An ISO 8601 date, whose time defaults to midnight and whose offset defaults to UTC. */
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final Vertx vertx;
  private final Stacks stacks;
  private final StackTriage triage;
  private final Clock clock;

  TriageRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.stacks = backend.stacks();
    this.triage = backend.triage();
    this.clock = backend.clock();
  }

  List<Route> routes() {
    String path = API + "/stacks/:id";
    return List.of(
        Route.post(path + "/mark-fixed", Need.CONTRIBUTE, bodiless(this::markFixed))
            .taking(ParameterNames.of("version").tolerating("release")),
        Route.post(path + "/mark-snoozed", Need.CONTRIBUTE, bodiless(this::snooze))
            .taking(ParameterNames.of("snoozeUntilUtc").tolerating("snooze_until_utc")),
        Route.post(path + "/change-status", Need.CONTRIBUTE, bodiless(this::changeStatus))
            .taking("status"),
        Route.post(path + "/mark-critical", Need.CONTRIBUTE, this::markCritical),
        Route.delete(path + "/mark-critical", Need.CONTRIBUTE, this::unmarkCritical),
        Route.post(path + "/add-link", Need.CONTRIBUTE, this::addLink),
        Route.post(path + "/remove-link", Need.CONTRIBUTE, this::removeLink),
        Route.delete(path, Need.MANAGE, this::delete));
  }

  /** A value sent in the body would be passed over, and its default would make another change. */
  private static Function<Call, Future<Reply>> bodiless(Function<Call, Future<Reply>> action) {
    return call ->
        call.body(Form.MAX_BYTES)
            .compose(
                body -> {
                  if (!EMPTY_BODIES.contains(new String(body, UTF_8).strip())) {
                    throw new Problem(
                        INVALID_REQUEST,
                        "This route takes no body. Put its values in the URL, as in"
                            + " change-status?status=ignored or mark-fixed?version=2.0.");
                  }
                  return action.apply(call);
                });
  }

  private Future<Reply> markFixed(Call call) {
    String release = call.parameters().find("version", "release").map(String::strip).orElse(null);
    if (release != null && release.length() > Release.MAX_LENGTH) {
      throw new Problem(
          INVALID_REQUEST,
          "A version holds at most %d characters. Give it as your events do."
              .formatted(Release.MAX_LENGTH));
    }
    return change(call, target -> triage.markFixed(target, release)).map(Reply::ok);
  }

  private Future<Reply> snooze(Call call) {
    Instant until = moment(call.parameters().find("snoozeUntilUtc", "snooze_until_utc").orElse(""));
    if (until.isBefore(clock.instant().plus(SHORTEST_SNOOZE)) || !TimeRange.ALL.contains(until)) {
      throw new Problem(
          INVALID_REQUEST,
          "snoozeUntilUtc must be at least %d minutes ahead, and before the year 10000."
              .formatted(SHORTEST_SNOOZE.toMinutes()));
    }
    return change(call, target -> triage.snooze(target, until)).map(Reply::ok);
  }

  private static Instant moment(String text) {
    try {
      // A URL's unescaped plus sign arrives as a space.
      return OffsetDateTime.parse(text.strip().replace(' ', '+'), MOMENT)
          .toInstant()
          .truncatedTo(ChronoUnit.MILLIS);
    } catch (DateTimeException unreadable) {
      throw new Problem(
          INVALID_REQUEST,
          "snoozeUntilUtc must be a time such as 2030-01-31T09:00:00Z, not %s."
              .formatted(Text.quoted(text)));
    }
  }

  private Future<Reply> changeStatus(Call call) {
    String text = call.parameters().find("status").orElse(StackStatus.OPEN.key());
    Optional<StackStatus> status = StackStatus.parse(text).filter(SETTABLE::contains);
    if (status.isEmpty()) {
      throw Refusal.ofField(
          "status",
          "The status %s cannot be set. Use open, fixed, ignored or discarded, or mark-snoozed."
              .formatted(Text.quoted(text)));
    }
    return change(call, target -> triage.setStatus(target, status.get())).map(Reply::ok);
  }

  private Future<Reply> markCritical(Call call) {
    return change(call, target -> triage.setCritical(target, true)).map(Reply::ok);
  }

  private Future<Reply> unmarkCritical(Call call) {
    return change(call, target -> triage.setCritical(target, false)).map(Reply.noContent());
  }

  private Future<Reply> addLink(Call call) {
    return link(call)
        .compose(url -> change(call, target -> triage.addLink(target, url)))
        .map(Reply::ok);
  }

  private Future<Reply> removeLink(Call call) {
    return link(call)
        .compose(url -> change(call, target -> triage.removeLink(target, url)))
        .map(Reply.noContent());
  }

  /** Only web links, since people will click them. */
  private static Future<String> link(Call call) {
    return call.form("value")
        .map(
            form -> {
              String url = form.text("value", MAX_LINK_LENGTH);
              if (!LINK.matcher(url).matches()) {
                throw Refusal.ofField(
                    "value", "A link must be an http:// or https:// URL, with no spaces.");
              }
              return url;
            });
  }

  private Future<Reply> delete(Call call) {
    // Exceptionless clients expect a list of background jobs to poll. There are none.
    return change(call, ProjectRole.ADMIN, triage::delete)
        .map(changed -> Reply.json(202, changed.set("workers", Json.array())));
  }

  private Future<ObjectNode> change(Call call, Function<Target, Future<List<String>>> change) {
    return change(call, ProjectRole.MEMBER, change);
  }

  /** Answers with the ids that were found, so that a bulk change is never silently partial. */
  private Future<ObjectNode> change(
      Call call, ProjectRole needed, Function<Target, Future<List<String>>> change) {
    String listed = call.pathParameter("id");
    List<String> ids = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(listed);
    if (ids.size() > MAX_IDS) {
      throw new Problem(
          INVALID_REQUEST,
          "One request changes at most %d stacks. Send them in parts.".formatted(MAX_IDS));
    }
    return requireRole(call.caller(), needed, ids)
        .compose(allowed -> change.apply(new Target(call.scope(), ids)))
        .compose(
            found -> found.isEmpty() ? Future.failedFuture(Missing.stack(listed)) : copied(found));
  }

  /**
   * The scope would pass over a stack that an account may only see. It gets the reason, and nothing
   * changes.
   */
  private Future<?> requireRole(Caller caller, ProjectRole needed, List<String> ids) {
    SignIn signIn = caller.signIn();
    if (signIn == null) {
      return Future.succeededFuture();
    }
    Scope visible = signIn.scope(ProjectRole.VIEWER);
    return stacks
        .find(ids)
        .map(
            found -> {
              found.stream()
                  .map(Stack::projectId)
                  .filter(visible::covers)
                  .forEach(projectId -> caller.require(needed, projectId));
              return found;
            });
  }

  private Future<ObjectNode> copied(List<String> ids) {
    ObjectNode changed = Json.object();
    ids.forEach(changed.putArray("ids")::add);
    return Copier.SYNC
        .ask(vertx, Endpoint.Nothing.NOTHING)
        .map(changed)
        .recover(failure -> Future.failedFuture(storedButNotCopied(failure)));
  }

  private static Throwable storedButNotCopied(Throwable failure) {
    return failure instanceof Problem
        ? new Problem(
            STORAGE_FAILURE,
            "The change is stored, and will show in searches once the index has caught up. "
                + failure.getMessage(),
            failure)
        : failure;
  }
}
