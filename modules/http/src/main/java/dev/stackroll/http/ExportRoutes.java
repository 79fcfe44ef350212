package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.query.TrackedEvents;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.protocol.files.CsvTable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** Streams a project's raw events, in a form that an import reads. */
final class ExportRoutes {
  private static final List<CsvTable.Column> OF_STACKED =
      columns(
          "id",
          "stack_id",
          "type",
          "date",
          "source",
          "message",
          "tags",
          "count",
          "value",
          "geo",
          "reference_id",
          "release",
          "environment",
          "handled",
          "data");
  private static final List<CsvTable.Column> OF_TRACKED =
      columns("id", "name", "date", "visitor", "interactive", "dimensions", "values");

  private final Vertx vertx;
  private final Reads reads;
  private final TrackedEvents tracked;

  ExportRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    reads = new Reads(backend);
    tracked = new TrackedEvents(backend.analytics());
  }

  List<Route> routes() {
    return List.of(
        Route.get(Route.PROJECT_API + "/export", Route.Need.READ, this::export)
            .taking(ParameterNames.SELECTION.and("kind", "format")));
  }

  private Future<Reply> export(Call call) {
    String kind = Text.lower(call.parameters().find("kind").orElse("stacked"));
    if (!Set.of("stacked", "tracked").contains(kind)) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "The kind %s is unknown. Use stacked or tracked.".formatted(Text.quoted(kind)));
    }
    boolean stacked = kind.equals("stacked");
    Download.Layout layout =
        Download.wantsCsv(call)
            ? Download.Layout.csv(stacked ? OF_STACKED : OF_TRACKED)
            : Download.Layout.JSON_LINES;
    return reads
        .selection(call)
        .compose(
            selection ->
                new Download(
                        layout,
                        stacked
                            ? stackedPages(selection)
                            : trackedPages(call.projectId(), selection))
                    .reply(kind + "-events"));
  }

  private Download.Pages stackedPages(Selection selection) {
    return cursor ->
        Queries.LIST_EVENTS
            .ask(
                vertx,
                new ListQuery(selection, "date", ListQuery.MAX_LIMIT, null, cursor, Set.of()))
            .map(
                page ->
                    page.withRows(
                        Lists.<StoredEvent, JsonNode>transform(page.rows(), Views::event)));
  }

  private Download.Pages trackedPages(long projectId, Selection selection) {
    return cursor ->
        tracked
            .after(projectId, selection, cursor)
            .map(page -> page.withRows(Lists.transform(page.rows(), ExportRoutes::view)));
  }

  /** The visitor is its keyed hash, which is all that is stored. */
  private static JsonNode view(CountedHit counted) {
    Hit hit = counted.hit();
    ObjectNode json =
        Json.object()
            .put("id", counted.id())
            .put("name", hit.name())
            .put("date", hit.time().toString())
            .put(
                "visitor",
                counted.visitor() == 0 ? null : HexFormat.of().toHexDigits(counted.visitor()))
            .put("interactive", hit.interactive());
    ObjectNode dimensions = json.putObject("dimensions");
    new TreeMap<>(hit.dimensions())
        .forEach(
            (name, value) ->
                dimensions.put(
                    Dimensions.isCustom(name) ? name.substring(Dimensions.CUSTOM.length()) : name,
                    value));
    new TreeMap<>(hit.values()).forEach(json.putObject("values")::put);
    return json;
  }

  private static List<CsvTable.Column> columns(String... names) {
    return Arrays.stream(names).map(CsvTable.Column::of).toList();
  }
}
