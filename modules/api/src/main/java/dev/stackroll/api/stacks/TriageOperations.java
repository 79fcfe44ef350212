package dev.stackroll.api.stacks;

import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.HexId;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.stacks.StackTriage;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Problem;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.formats.ReleaseOrder;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.search.endpoints.CopierEndpoints;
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
import org.jspecify.annotations.Nullable;

/** Changes stacks, singly or in bulk. A change is answered once it shows in every read. */
@Doc(tag = "triage", pathId = Doc.PathId.HEX_LIST, reply = "The change shows in every read.")
public record TriageOperations(Vertx vertx, Stacks stacks, StackTriage triage, Clock clock) {
  /** One transaction holds the row locks of all the stacks, and the writers wait for it. */
  public static final int MAX_IDS = ListQuery.MAX_LIMIT;

  private static final Duration SHORTEST_SNOOZE = Duration.ofMinutes(5);
  private static final Pattern WEB_LINK =
      Pattern.compile("https?://[^/?#\\p{Z}\\p{C}][^\\p{Z}\\p{C}]*", Pattern.CASE_INSENSITIVE);

  /** HTTP libraries post one of these when they are given nothing to send. */
  private static final Set<String> EMPTY_BODIES = Set.of("", "{}", "null", "\"\"");

  private static final Set<StackStatus> SETTABLE =
      Set.of(StackStatus.OPEN, StackStatus.FIXED, StackStatus.IGNORED, StackStatus.DISCARDED);

  /** Reads an ISO 8601 date, whose time defaults to midnight and whose offset defaults to UTC. */
  private static final DateTimeFormatter SNOOZE_TIME =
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

  @InQuery
  public record FixParameters(
      @Property(
              value = "Only events of this release or a later one then regress them.",
              alsoSpelt = "release",
              max = ReleaseOrder.MAX_LENGTH)
          @Nullable String version) {}

  @InQuery
  public record SnoozeParameters(
      @JsonProperty("snoozeUntilUtc")
          @Property(
              value = "At least 5 minutes ahead.",
              alsoSpelt = "snooze_until_utc",
              format = "date-time",
              required = true)
          String until) {}

  @InQuery
  public record StatusParameters(
      @Property(byDefault = "open", choices = "open, fixed, ignored, discarded") String status) {}

  public record LinkRequest(@Property(value = "An http or https URL.", max = 2_000) String value) {
    public LinkRequest {
      // People will click it, so no other scheme is safe.
      if (!WEB_LINK.matcher(value).matches()) {
        throw Refusal.ofField(
            "value", "A link must be an http:// or https:// URL, with no spaces.");
      }
    }
  }

  /** It lists the ids, so that a bulk change is never silently partial. */
  @Schema(name = "Changed")
  public record ChangedReply(
      @Property("The stacks that were found.") @HexId List<String> ids,
      @Property("On a deletion, and always empty.") @Nullable List<String> workers) {}

  /** Makes one change to the stacks of a target, and gives the ids of those that it found. */
  private interface Change extends Function<StackTriage.Target, Future<List<String>>> {}

  @Route(at = "POST /api/v2/stacks/{id}/mark-fixed", needs = Need.CONTRIBUTE)
  @Doc(summary = "Mark stacks as fixed")
  public Future<ChangedReply> markFixed(Call call, FixParameters asked) {
    return requireNoBody(call)
        .map(empty -> release(asked))
        .compose(release -> change(call, target -> triage.markFixed(target, release.orElse(null))));
  }

  @Route(at = "POST /api/v2/stacks/{id}/mark-snoozed", needs = Need.CONTRIBUTE)
  @Doc(summary = "Snooze stacks")
  public Future<ChangedReply> markSnoozed(Call call, SnoozeParameters asked) {
    return requireNoBody(call)
        .map(empty -> snoozeEnd(asked.until()))
        .compose(until -> change(call, target -> triage.snooze(target, until)));
  }

  @Route(at = "POST /api/v2/stacks/{id}/change-status", needs = Need.CONTRIBUTE)
  @Doc(summary = "Set the status of stacks")
  public Future<ChangedReply> changeStatus(Call call, StatusParameters asked) {
    return requireNoBody(call)
        .map(empty -> settableStatus(asked.status()))
        .compose(status -> change(call, target -> triage.setStatus(target, status)));
  }

  @Route(at = "POST /api/v2/stacks/{id}/mark-critical", needs = Need.CONTRIBUTE)
  @Doc(summary = "Give the future events of stacks the tag Critical")
  public Future<ChangedReply> markCritical(Call call) {
    return change(call, target -> triage.setCritical(target, true));
  }

  @Route(at = "DELETE /api/v2/stacks/{id}/mark-critical", needs = Need.CONTRIBUTE)
  @Doc(summary = "Stop giving the events of stacks the tag Critical")
  public Future<Void> unmarkCritical(Call call) {
    return change(call, target -> triage.setCritical(target, false)).mapEmpty();
  }

  @Route(at = "POST /api/v2/stacks/{id}/add-link", needs = Need.CONTRIBUTE)
  @Doc(summary = "Add a link to stacks, which hold up to 50 each")
  public Future<ChangedReply> addLink(Call call, LinkRequest link) {
    return change(call, target -> triage.addLink(target, link.value()));
  }

  @Route(at = "POST /api/v2/stacks/{id}/remove-link", needs = Need.CONTRIBUTE)
  @Doc(summary = "Remove a link from stacks")
  public Future<Void> removeLink(Call call, LinkRequest link) {
    return change(call, target -> triage.removeLink(target, link.value())).mapEmpty();
  }

  @Route(at = "DELETE /api/v2/stacks/{id}", needs = Need.MANAGE, status = 202)
  @Doc(
      summary = "Delete stacks and their events",
      reply = "The stacks are gone from reads. Their events are purged in the background.")
  public Future<ChangedReply> deleteStacks(Call call) {
    // Exceptionless clients expect a list of background jobs to poll. There are none.
    return change(call, ProjectRole.ADMIN, triage::delete)
        .map(changed -> new ChangedReply(changed.ids(), List.of()));
  }

  /** A value sent in the body would be passed over, and its default would make another change. */
  private static Future<?> requireNoBody(Call call) {
    return call.body(BodyReader.MAX_BYTES).map(TriageOperations::requireEmpty);
  }

  private static byte[] requireEmpty(byte[] body) {
    if (!EMPTY_BODIES.contains(new String(body, UTF_8).strip())) {
      throw Refusal.invalidRequest(
          "This route takes no body. Put its values in the URL, as in"
              + " change-status?status=ignored or mark-fixed?version=2.0.");
    }
    return body;
  }

  private static Optional<String> release(FixParameters asked) {
    Optional<String> release = Optional.ofNullable(asked.version()).map(String::strip);
    if (release.orElse("").length() > ReleaseOrder.MAX_LENGTH) {
      throw Refusal.invalidRequest(
          "A version holds at most %d characters. Give it as your events do."
              .formatted(ReleaseOrder.MAX_LENGTH));
    }
    return release;
  }

  private Instant snoozeEnd(String text) {
    Instant until;
    try {
      // A URL's unescaped plus sign arrives as a space.
      until = OffsetDateTime.parse(text.strip().replace(' ', '+'), SNOOZE_TIME).toInstant();
    } catch (DateTimeException unreadable) {
      throw Refusal.invalidRequest(
          "snoozeUntilUtc must be a time such as 2030-01-31T09:00:00Z, not %s."
              .formatted(Text.quoted(text)));
    }
    until = until.truncatedTo(ChronoUnit.MILLIS);
    if (until.isBefore(clock.instant().plus(SHORTEST_SNOOZE)) || !TimeRange.ALL.contains(until)) {
      throw Refusal.invalidRequest(
          "snoozeUntilUtc must be at least %d minutes ahead, and before the year 10000."
              .formatted(SHORTEST_SNOOZE.toMinutes()));
    }
    return until;
  }

  private static StackStatus settableStatus(String text) {
    String hint =
        "The status %s cannot be set. Use open, fixed, ignored or discarded, or mark-snoozed.";
    return StackStatus.parse(text)
        .filter(SETTABLE::contains)
        .orElseThrow(() -> Refusal.ofField("status", hint.formatted(Text.quoted(text))));
  }

  private Future<ChangedReply> change(Call call, Change change) {
    return change(call, ProjectRole.MEMBER, change);
  }

  private Future<ChangedReply> change(Call call, ProjectRole needed, Change change) {
    String listed = call.pathParameter("id");
    List<String> ids = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(listed);
    if (ids.size() > MAX_IDS) {
      throw Refusal.invalidRequest(
          "One request changes at most %d stacks. Send them in parts.".formatted(MAX_IDS));
    }
    return requireRole(call.caller(), needed, ids)
        .compose(allowed -> change.apply(new StackTriage.Target(call.caller().scope(), ids)))
        .compose(
            found ->
                found.isEmpty()
                    ? Future.failedFuture(NotFound.of("stack", listed))
                    : awaitSearchable().map(new ChangedReply(found, null)));
  }

  /**
   * The scope alone would silently skip a stack that an account may see but not change. This check
   * tells the account why, and nothing changes.
   */
  private Future<?> requireRole(Caller caller, ProjectRole needed, List<String> ids) {
    SignIn signIn = caller.signIn();
    if (signIn == null) {
      return Future.succeededFuture();
    }
    ProjectScope visible = signIn.scope(ProjectRole.VIEWER);
    return stacks
        .loadParts(ids, Stack::projectId)
        .map(found -> found.stream().filter(visible::covers))
        .map(
            projectIds -> {
              projectIds.forEach(projectId -> caller.require(needed, projectId));
              return caller;
            });
  }

  private Future<?> awaitSearchable() {
    return CopierEndpoints.SYNC
        .ask(vertx, Endpoint.Nothing.NOTHING)
        .recover(failure -> Future.failedFuture(storedButNotCopied(failure)));
  }

  private static Throwable storedButNotCopied(Throwable failure) {
    String stored =
        "The change is stored, and will show in searches once the index has caught up. ";
    return failure instanceof Problem
        ? new Problem(STORAGE_FAILURE, stored + failure.getMessage(), failure)
        : failure;
  }
}
