package dev.stackroll.bench.ranking;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.search.endpoints.QueryEndpoints;
import dev.stackroll.server.Stackroll;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stackroll's own reads, at the query verticle and over HTTP. */
final class StackrollReads {
  private final Stackroll stackroll;
  private final long projectId;
  private final String time;
  private final HttpClient http;

  StackrollReads(Stackroll stackroll, long projectId, TimeRange range) {
    this.stackroll = stackroll;
    this.projectId = projectId;
    time = range.start() + ".." + range.end();
    http = stackroll.vertx().createHttpClient();
  }

  Future<Page<StackWithFigures>> page(RankingCase query, int limit, @Nullable String after) {
    return QueryEndpoints.RANK_STACKS.ask(
        stackroll.vertx(),
        new ListQuery(selection(query.filter()), query.sort(), limit, null, after, Set.of()));
  }

  /** Walks there page by page, as a user would. */
  String cursorOfPage(int number, int limit) {
    String after = null;
    for (int page = 1; page < number; page++) {
      after = page(RankingCase.BY_TOTAL, limit, after).await().next();
    }
    return requireNonNull(after);
  }

  Future<StackStats> stats(RankingCase query) {
    return QueryEndpoints.STACK_STATS.ask(stackroll.vertx(), selection(query.filter()));
  }

  /** This adds the check of the token, the project, {@code total_users} and the JSON. */
  Future<Buffer> overHttp(int limit) {
    String path =
        "/api/v2/projects/%d/stack-rollups?limit=%d&time=%s".formatted(projectId, limit, time);
    return http.request(HttpMethod.GET, stackroll.port(), "127.0.0.1", path)
        .compose(
            request ->
                request
                    .putHeader("Authorization", "Bearer " + stackroll.adminToken())
                    .send()
                    .expecting(HttpResponseExpectation.SC_OK)
                    .compose(HttpClientResponse::body));
  }

  private ReadSelection selection(String filter) {
    return new ReadSelection(
        ProjectScope.of(projectId), null, filter, time, ZoneOffset.UTC, Instant.now());
  }
}
