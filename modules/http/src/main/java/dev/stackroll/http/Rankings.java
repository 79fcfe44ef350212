package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.model.bus.StackRollup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;

/** Ranks stacks and totals them, by a caller's parameters. */
record Rankings(Vertx vertx, Reads reads) {
  Future<Page<JsonNode>> page(
      Caller caller, Parameters parameters, Endpoint<ListQuery, Page<StackRollup>> endpoint) {
    return reads
        .selection(caller, parameters)
        .map(selection -> Reads.listQuery(parameters, selection, ListQuery.Extra.PROJECT_USERS))
        .compose(query -> endpoint.ask(vertx, query))
        .compose(page -> reads.withProjects(page, row -> row.stack().projectId(), Views::rollup));
  }

  Future<JsonNode> stats(Caller caller, Parameters parameters) {
    return reads
        .selection(caller, parameters)
        .compose(selection -> Queries.STACK_STATS.ask(vertx, selection))
        .map(Views::stats);
  }
}
