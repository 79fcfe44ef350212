package dev.stackroll.api.events;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.analytics.query.raw.TrackedEventPages;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.FormatParameter;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.api.stacks.FilterWarnings;
import dev.stackroll.api.stacks.ReadSelectionFactory;
import dev.stackroll.api.stacks.SelectionParameters;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.ShownIfNull;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Streams a project's raw events, in a form that an import reads. */
@Doc(tag = "files")
public record ExportOperations(
    Vertx vertx, ReadSelectionFactory selections, TrackedEventPages tracked) {
  public enum Kind {
    STACKED(
        "id,stack_id,type,date,source,message,tags,count,value,geo,reference_id,release,environment,handled,data"),
    TRACKED("id,name,date,visitor,interactive,dimensions,values");

    private final String csvColumns;

    Kind(String csvColumns) {
      this.csvColumns = csvColumns;
    }
  }

  @InQuery
  public record ExportParameters(
      @Property("By default stacked.") @Nullable Kind kind, FormatParameter format) {}

  /** The visitor is its keyed hash, which is all that is stored of it. */
  record TrackedRow(
      String id,
      String name,
      Instant date,
      @ShownIfNull @Nullable String visitor,
      boolean interactive,
      Map<String, String> dimensions,
      Map<String, Double> values) {
    static TrackedRow of(SessionizedHit counted) {
      Hit hit = counted.hit();
      Map<String, String> dimensions = new LinkedHashMap<>();
      new TreeMap<>(hit.dimensions()).forEach((name, value) -> dimensions.put(asSent(name), value));
      return new TrackedRow(
          counted.id(),
          hit.name(),
          hit.time(),
          counted.visitor() == 0 ? null : HexFormat.of().toHexDigits(counted.visitor()),
          hit.interactive(),
          dimensions,
          new TreeMap<>(hit.values()));
    }

    private static String asSent(String name) {
      return Dimensions.isCustom(name) ? name.substring(Dimensions.CUSTOM_PREFIX.length()) : name;
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/export", needs = Need.READ)
  @Doc(
      summary = "Stream raw events, oldest first",
      reply = "JSON Lines or CSV.",
      replyType = "application/x-ndjson",
      replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<String>> exportEvents(
      Call call, SelectionParameters asked, ExportParameters export) {
    Kind kind = requireNonNullElse(export.kind(), Kind.STACKED);
    FileDownload.Layout layout =
        export.format().wantsCsv()
            ? FileDownload.Layout.csvOfFields(kind.csvColumns)
            : FileDownload.Layout.JSON_LINES;
    Supplier<Future<Reply<String>>> download =
        () ->
            selections
                .of(call.caller(), asked)
                .map(selection -> pages(kind, call, selection))
                .compose(pages -> FileDownload.start(ApiJson.key(kind) + "-events", layout, pages));
    return kind == Kind.TRACKED
        ? download.get()
        : FilterWarnings.inHeader(vertx, asked.filter(), download);
  }

  private FileDownload.Pages pages(Kind kind, Call call, ReadSelection selection) {
    if (kind == Kind.TRACKED) {
      return cursor ->
          tracked.after(call.projectId(), selection, cursor).map(page -> page.map(TrackedRow::of));
    }
    return cursor -> {
      var query = new ListQuery(selection, "date", ListQuery.MAX_LIMIT, null, cursor, Set.of());
      return QueryEndpoints.LIST_EVENTS
          .ask(vertx, query)
          .map(page -> page.map(EventReply.Whole::of));
    };
  }
}
