package dev.stackroll.api.events;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.api.stacks.FilterWarnings;
import dev.stackroll.api.stacks.ListParameters;
import dev.stackroll.api.stacks.ReadSelectionFactory;
import dev.stackroll.api.stacks.SelectionParameters;
import dev.stackroll.api.stacks.TimeParameters;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Ids;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.Uuids;
import dev.stackroll.model.query.EventDetail;
import dev.stackroll.model.query.FilterField;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.stacking.GroupingRules;
import dev.stackroll.protocol.stacking.ReadableTrace;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lists and shows events, and the fields that filter them. */
@Doc(
    tag = "events",
    pathId = Doc.PathId.HEX,
    reply = "Events, or with mode=summary their summaries. The newest come first by default.")
public record EventOperations(
    Vertx vertx, ReadSelectionFactory selections, ProjectSettings settings, Clock clock) {
  private static final String EITHER_ID =
      "The id is Stackroll's, or the UUID that a client gave, such as the id of a Sentry event.";

  @InQuery
  public record ReferenceParameters(TimeParameters time, @Property(hidden = true) String filter) {}

  @Schema(name = "Fields")
  public record FieldsReply(
      @Property("For events and stack rollups.") List<FieldReply> events,
      @Property("For stored stacks.") List<FieldReply> stacks,
      List<FieldReply> analytics) {}

  @Schema(name = "Field")
  public record FieldReply(
      @Property("That of a prefix ends in a dot, which a key follows.") String name,
      FilterField.Kind kind,
      @Property("Where they are a fixed set.") @JsonInclude(NON_EMPTY) List<String> values) {
    static List<FieldReply> of(List<FilterField> fields) {
      return Lists.transform(
          fields, each -> new FieldReply(each.name(), each.kind(), each.values()));
    }
  }

  @Route(at = "GET /api/v2/events", needs = Need.READ)
  @Route.AlsoInProject("listProjectEvents")
  @Doc(summary = "List events", replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<Page<EventReply>>> listEvents(
      Call call, SelectionParameters asked, ListParameters list) {
    return selections.of(call.caller(), asked).compose(selection -> warnedPage(selection, list));
  }

  @Route(at = "GET /api/v2/stacks/{id}/events", needs = Need.READ)
  @Doc(summary = "List a stack's events", replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<Page<EventReply>>> listStackEvents(
      Call call, SelectionParameters asked, ListParameters list) {
    return selections
        .stackInPath(call)
        .compose(stack -> selections.within(stack, asked))
        .compose(selection -> warnedPage(selection, list));
  }

  @Route(at = "GET /api/v2/events/by-ref/{reference}", needs = Need.READ)
  @Route.AlsoInProject("listProjectEventsByReference")
  @Doc(summary = "List the events that have a reference id", pathId = Doc.PathId.TEXT)
  public Future<Reply<Page<EventReply>>> listEventsByReference(
      Call call, ReferenceParameters asked, ListParameters list) {
    if (!asked.filter().isEmpty()) {
      throw Refusal.invalidRequest(
          "This route takes no filter. Use /api/v2/events, with reference:ID in the filter.");
    }
    String filter = withReference(call.pathParameter("reference"));
    return listEvents(call, new SelectionParameters(asked.time(), filter), list);
  }

  @Route(
      at = "GET /api/v2/events/{id}",
      needs = Need.READ,
      ignores = {"time", "offset"})
  @Doc(
      summary = "Get an event",
      details = EITHER_ID,
      pathId = Doc.PathId.TEXT,
      reply = "The event.",
      replyHeader =
          "Link: The `previous` and `next` event of its stack, and the stack as `parent`.")
  public Future<Reply<EventReply.Whole>> getEvent(Call call) {
    return eventInPath(call).map(detail -> withNeighbours(detail, call.baseUrl() + "/api/v2"));
  }

  @Route(at = "GET /api/v2/events/{id}/trace", needs = Need.READ)
  @Doc(
      summary = "Get an event's errors and their frames, however they were sent",
      details = EITHER_ID,
      pathId = Doc.PathId.TEXT,
      reply = "It has no errors unless the event has an @error or a @simple_error.")
  public Future<TraceReply> getEventTrace(Call call) {
    return eventInPath(call).compose(detail -> traceOf(detail.event())).map(TraceReply::of);
  }

  @Route(at = "GET /api/v2/fields", needs = Need.READ)
  @Doc(summary = "List the fields that filters take", reply = "Their main names, without synonyms.")
  public Future<FieldsReply> listFields() {
    List<FieldReply> analytics = FieldReply.of(DimensionNames.filterFields());
    return QueryEndpoints.FIELDS
        .ask(vertx, Endpoint.Nothing.NOTHING)
        .map(
            all ->
                new FieldsReply(
                    FieldReply.of(all.events()), FieldReply.of(all.stacks()), analytics));
  }

  private Future<Reply<Page<EventReply>>> warnedPage(ReadSelection selection, ListParameters list) {
    return FilterWarnings.inHeader(
        vertx, selection.filter(), () -> page(selection, list).map(Reply::of));
  }

  private Future<Page<EventReply>> page(ReadSelection selection, ListParameters list) {
    boolean summaries = list.wantsSummaries();
    Future<Page<StoredEvent>> found = QueryEndpoints.LIST_EVENTS.ask(vertx, list.query(selection));
    return summaries
        ? found.compose(
            page ->
                selections.withProjects(page, StoredEvent::projectId, EventReply.Summarised::of))
        : found.map(page -> page.map(EventReply.Whole::of));
  }

  private Future<EventDetail> eventInPath(Call call) {
    String id = call.pathParameter("id");
    ProjectScope scope = call.caller().scope();
    return findOwnId(scope, id)
        .map(NotFound.ifEmpty("event", id))
        .map(ownId -> new EventDetail.Query(scope, ownId, clock.instant()))
        .compose(query -> QueryEndpoints.GET_EVENT.ask(vertx, query));
  }

  /** A client's UUID, such as the id of a Sentry event, names the newest event that has it. */
  private Future<Optional<String>> findOwnId(ProjectScope scope, String id) {
    if (Uuids.digitsOf(id).isEmpty()) {
      return Future.succeededFuture(Optional.of(Text.lower(id)).filter(Ids::isWellFormed));
    }
    var selection =
        new ReadSelection(scope, null, withReference(id), "", ZoneOffset.UTC, clock.instant());
    return QueryEndpoints.LIST_EVENTS
        .ask(vertx, new ListQuery(selection, "-date", 1, null, null, Set.of()))
        .map(page -> page.rows().stream().findFirst().map(StoredEvent::id));
  }

  private static String withReference(String reference) {
    return "reference:" + Text.filterPhrase(reference);
  }

  /** Reading a trace that was sent as text is too slow for an event loop. */
  private Future<ReadableTrace> traceOf(StoredEvent stored) {
    return settings
        .read(stored.projectId(), GroupingRules.SECTION)
        .compose(
            rules -> vertx.executeBlocking(() -> ReadableTrace.of(stored.event(), rules), false));
  }

  private static Reply<EventReply.Whole> withNeighbours(EventDetail detail, String api) {
    List<String> links = new ArrayList<>();
    if (detail.previousId() != null) {
      links.add(Reply.link("previous", api + "/events/" + detail.previousId()));
    }
    if (detail.nextId() != null) {
      links.add(Reply.link("next", api + "/events/" + detail.nextId()));
    }
    links.add(Reply.link("parent", api + "/stacks/" + detail.event().stackId()));
    return Reply.of(EventReply.Whole.of(detail.event()))
        .withHeader("Link", String.join(", ", links));
  }
}
