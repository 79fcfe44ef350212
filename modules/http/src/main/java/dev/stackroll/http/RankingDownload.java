package dev.stackroll.http;

import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.protocol.files.CsvTable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A whole ranking as CSV. */
final class RankingDownload {
  private static final List<CsvTable.Column> COLUMNS =
      Stream.of(
              "id",
              "project_id",
              "project_name",
              "title",
              "status",
              "tags",
              "total",
              "users",
              "total_users",
              "first_occurrence",
              "last_occurrence")
          .map(CsvTable.Column::of)
          .toList();

  private RankingDownload() {}

  static Future<Reply> of(Vertx vertx, Reads reads, Call call) {
    if (call.parameters().find("before").isPresent()
        || call.parameters().find("after").isPresent()) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST, "A CSV file holds every page. Leave out before and after.");
    }
    String sort = call.parameters().find("sort").orElse("");
    return reads
        .selection(call)
        .compose(
            selection -> {
              Download.Pages pages =
                  cursor ->
                      Queries.RANK_STACKS
                          .ask(
                              vertx,
                              new ListQuery(
                                  selection,
                                  sort,
                                  ListQuery.MAX_LIMIT,
                                  null,
                                  cursor,
                                  Set.of(ListQuery.Extra.PROJECT_USERS)))
                          .compose(
                              page ->
                                  reads.withProjects(
                                      page, row -> row.stack().projectId(), Views::rollup));
              return new Download(Download.Layout.csv(COLUMNS), pages).reply("stack-rollups");
            });
  }
}
