package dev.stackroll.api.stacks;

import com.google.common.base.Strings;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.FormatParameter;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.model.schema.Property;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ranks, lists and shows stacks. The query verticles do the work. */
@Doc(tag = "stacks", pathId = Doc.PathId.HEX)
public record StackOperations(Vertx vertx, ReadSelectionFactory selections) {
  private static final FileDownload.Layout RANKING_CSV =
      FileDownload.Layout.csvOfFields(
          "id,project_id,project_name,title,status,tags,total,users,total_users,first_occurrence,last_occurrence");

  @InQuery
  public record RankingParameters(
      SelectionParameters selection,
      @Property(value = "Ties go by stack id, ascending.", byDefault = "-total", choices = SORTS)
          @Nullable String sort,
      CursorPaging paging,
      FormatParameter format,
      @Property(hidden = true) String mode) {
    private static final String SORTS =
        "total, -total, users, -users, first_occurrence, -first_occurrence, last_occurrence,"
            + " -last_occurrence";
  }

  @Route(at = "GET /api/v2/stack-rollups", needs = Need.READ)
  @Route.AlsoInProject("rankProjectStacks")
  @Doc(
      summary = "Rank stacks by their matching events",
      reply = "One row for each stack that has a matching event.",
      replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<Page<StackReply.Ranked>>> rankStacks(Call call, RankingParameters asked) {
    // The mode has no effect here. An unknown one is refused, so that nobody takes it for a sort.
    ListParameters.requireKnownMode(asked.mode());
    return FilterWarnings.inHeader(
        vertx,
        asked.selection().filter(),
        () ->
            asked.format().wantsCsv()
                ? downloadRanking(call.caller(), asked)
                : rank(call.caller(), asked).map(Reply::of));
  }

  public Future<Page<StackReply.Ranked>> rank(Caller caller, RankingParameters asked) {
    String sort = Strings.nullToEmpty(asked.sort());
    return selections
        .of(caller, asked.selection())
        .map(selection -> asked.paging().query(selection, sort, ListQuery.Extra.PROJECT_USERS))
        .compose(query -> QueryEndpoints.RANK_STACKS.ask(vertx, query))
        .compose(this::withProjects);
  }

  @Route(at = "GET /api/v2/stacks", needs = Need.READ)
  @Route.AlsoInProject("listProjectStacks")
  @Doc(
      summary = "List stored stacks by their own fields",
      details = "The time applies to last_occurrence, or to first_occurrence after `first|`.",
      reply = "Stacks, or with mode=summary their rollup rows.")
  public Future<Page<StackReply>> listStacks(
      Call call, SelectionParameters asked, ListParameters list) {
    boolean summaries = list.wantsSummaries();
    return selections
        .of(call.caller(), asked)
        .compose(selection -> summaries ? summarise(selection, list) : listStored(selection, list));
  }

  @Route(at = "GET /api/v2/stacks/{id}", needs = Need.READ, ignores = "offset")
  @Doc(summary = "Get a stack", reply = "The stack.")
  public Future<StackReply.Stored> getStack(Call call) {
    return selections.stackInPath(call).map(StackReply.Stored::of);
  }

  private Future<Page<StackReply>> listStored(ReadSelection selection, ListParameters list) {
    return QueryEndpoints.LIST_STACKS
        .ask(vertx, list.query(selection))
        .map(page -> page.map(StackReply.Stored::of));
  }

  private Future<Page<StackReply>> summarise(ReadSelection selection, ListParameters list) {
    return QueryEndpoints.SUMMARISE_STACKS
        .ask(vertx, list.paging().query(selection, list.sort(), ListQuery.Extra.PROJECT_USERS))
        .compose(this::withProjects)
        .map(page -> page.withRows(List.<StackReply>copyOf(page.rows())));
  }

  private <T> Future<Reply<T>> downloadRanking(Caller caller, RankingParameters asked) {
    if (asked.paging().before() != null || asked.paging().after() != null) {
      throw Refusal.invalidRequest("A CSV file holds every page. Leave out before and after.");
    }
    return selections
        .of(caller, asked.selection())
        .map(selection -> pages(selection, Strings.nullToEmpty(asked.sort())))
        .compose(pages -> FileDownload.start("stack-rollups", RANKING_CSV, pages));
  }

  private FileDownload.Pages pages(ReadSelection selection, String sort) {
    Set<ListQuery.Extra> extras = Set.of(ListQuery.Extra.PROJECT_USERS);
    return cursor ->
        QueryEndpoints.RANK_STACKS
            .ask(vertx, new ListQuery(selection, sort, ListQuery.MAX_LIMIT, null, cursor, extras))
            .compose(this::withProjects);
  }

  private Future<Page<StackReply.Ranked>> withProjects(Page<StackWithFigures> page) {
    return selections.withProjects(page, row -> row.stack().projectId(), StackReply.Ranked::of);
  }
}
