package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.http.Route.PROJECT_API;
import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.EventDetail;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.protocol.stacking.GroupingRules;
import dev.stackroll.protocol.stacking.Trace;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;

/** Lists and shows events, and the fields that filter them. */
final class EventRoutes {
  private final Vertx vertx;
  private final Reads reads;
  private final Clock clock;
  private final ProjectSettings settings;

  EventRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.clock = backend.clock();
    this.settings = backend.projectSettings();
    this.reads = new Reads(backend);
  }

  List<Route> routes() {
    ParameterNames list = ParameterNames.SELECTION.and(ParameterNames.PAGING).and("mode");
    ParameterNames unfiltered =
        ParameterNames.TIME.and(ParameterNames.PAGING).and("mode").tolerating("filter");
    return List.of(
        Route.get(API + "/events", Need.READ, this::listAll).taking(list),
        Route.get(PROJECT_API + "/events", Need.READ, this::listAll).taking(list),
        Route.get(API + "/stacks/:id/events", Need.READ, this::listOfStack).taking(list),
        Route.get(API + "/events/by-ref/:reference", Need.READ, this::listByReference)
            .taking(unfiltered),
        Route.get(PROJECT_API + "/events/by-ref/:reference", Need.READ, this::listByReference)
            .taking(unfiltered),
        Route.get(API + "/events/:id", Need.READ, this::show)
            .taking(ParameterNames.NONE.tolerating("time", "offset")),
        Route.get(API + "/events/:id/trace", Need.READ, this::trace),
        Route.get(API + "/fields", Need.READ, this::fields));
  }

  private Future<Reply> listAll(Call call) {
    return reads.selection(call).compose(selection -> list(call, selection));
  }

  private Future<Reply> listOfStack(Call call) {
    return reads
        .stack(call)
        .compose(stack -> reads.selection(call, stack))
        .compose(selection -> list(call, selection));
  }

  private Future<Reply> listByReference(Call call) {
    if (call.parameters().find("filter").isPresent()) {
      throw new Problem(
          INVALID_REQUEST,
          "This route takes no filter. Use /api/v2/events, with reference:ID in the filter.");
    }
    return reads
        .selection(call, "reference:" + Text.phrase(call.pathParameter("reference")))
        .compose(selection -> list(call, selection));
  }

  private Future<Reply> list(Call call, Selection selection) {
    boolean summaries = Reads.wantsSummaries(call);
    Future<Page<StoredEvent>> found =
        Queries.LIST_EVENTS.ask(vertx, Reads.listQuery(call.parameters(), selection));
    if (!summaries) {
      return found.map(page -> Links.page(call, page, Views::event));
    }
    return found
        .compose(page -> reads.withProjects(page, StoredEvent::projectId, Views::eventSummary))
        .map(page -> Links.page(call, page, row -> row));
  }

  private Future<Reply> show(Call call) {
    return detail(call)
        .map(detail -> neighbours(call, detail).on(Reply.ok(Views.event(detail.event()))));
  }

  private Future<Reply> trace(Call call) {
    return detail(call)
        .map(EventDetail::event)
        .compose(this::traceOf)
        .map(trace -> Reply.ok(DetailViews.trace(trace)));
  }

  /** Reading a trace that was sent as text is too slow for an event loop. */
  private Future<Trace> traceOf(StoredEvent stored) {
    return settings
        .read(stored.projectId(), GroupingRules.SECTION)
        .compose(rules -> vertx.executeBlocking(() -> Trace.of(stored.event(), rules), false));
  }

  private Future<Reply> fields(Call call) {
    return Queries.FIELDS
        .ask(vertx, Endpoint.Nothing.NOTHING)
        .map(lists -> Reply.ok(DetailViews.fields(lists, DimensionNames.described())));
  }

  private Future<EventDetail> detail(Call call) {
    String id = call.pathParameter("id");
    if (!Ids.isWellFormed(id)) {
      throw Missing.event(id);
    }
    return Queries.GET_EVENT.ask(vertx, new EventDetail.Query(call.scope(), id, clock.instant()));
  }

  private static Links neighbours(Call call, EventDetail detail) {
    String api = call.baseUrl() + API;
    var links = new Links();
    if (detail.previousId() != null) {
      links.add("previous", api + "/events/" + detail.previousId());
    }
    if (detail.nextId() != null) {
      links.add("next", api + "/events/" + detail.nextId());
    }
    links.add("parent", api + "/stacks/" + detail.event().stackId());
    return links;
  }
}
