package dev.stackroll.acceptance.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.client.Addresses;
import dev.stackroll.client.AnalyticsReply;
import dev.stackroll.client.AnalyticsRequest;
import dev.stackroll.client.FailureCode;
import dev.stackroll.client.ProjectInfo;
import dev.stackroll.client.RankedStack;
import dev.stackroll.client.RankedStacks;
import dev.stackroll.client.StackChange;
import dev.stackroll.client.StackSearch;
import dev.stackroll.client.StackTotals;
import dev.stackroll.client.StackTransition;
import dev.stackroll.client.StackrollClient;
import dev.stackroll.client.SubmitReceipt;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.LocalTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The public addresses on an application's own bus. The HTTP routes are the oracle. */
@Tag("stores")
class BusApiTest {
  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final TestServer SERVER = TestServer.shared();
  private static final ApiClient ADMIN = SERVER.admin();

  private static Vertx host;
  private static StackrollClient client;

  private final TestProject project = ADMIN.createProject();

  @BeforeAll
  static void serve() {
    host = Vertx.vertx();
    host.deployVerticle(SERVER.stackroll().localBus()).await();
    client = StackrollClient.create(host);
  }

  @AfterAll
  static void stop() {
    host.close().await();
  }

  @Test
  void aMisspeltProjectHeaderDoesNotWidenAReadToEveryProject() {
    var misspelt = new DeliveryOptions().addHeader("project-id", project.id());

    assertThatThrownBy(() -> host.eventBus().request(Addresses.RANK_STACKS, null, misspelt).await())
        .hasMessageContainingAll("'project-id'", "project_id");
  }

  @Test
  void aRankingAndItsStatsAreThoseOfTheRoutes() {
    assertThat(client.submit(project.id(), logs("a", "a", "a", "b", "b", "c").add(7), null).await())
        .satisfies(receipt -> assertThat(receipt.accepted()).isEqualTo(6))
        .satisfies(
            receipt ->
                assertThat(receipt.rejected())
                    .extracting(SubmitReceipt.Rejected::index)
                    .containsExactly(6));
    client.flush().await();

    StackSearch search = StackSearch.in(project.id()).limit(2).withTotal();
    RankedStacks first = client.rankStacks(search).await();
    RankedStacks second = client.rankStacks(search.after(first.next())).await();
    List<ApiReply> pages = ADMIN.pages(project.path("stack-rollups"), "limit", "2");

    assertThat(first.rows())
        .extracting(RankedStack::title, RankedStack::total)
        .containsExactly(tuple("a", 3L), tuple("b", 2L));
    assertThat(
            Stream.of(first, second)
                .map(
                    page ->
                        page.rows().stream().map(row -> Json.read(row.json().encode())).toList()))
        .containsExactlyElementsOf(pages.stream().map(ApiReply::rows).toList());
    assertThat(first.total()).isEqualTo(3);
    assertThat(second.next()).isNull();
    assertThat(
            client.rankStacks(search.after(first.next()).before(second.previous())).await().rows())
        .isEqualTo(first.rows());
    assertThat(ask(Addresses.STACK_STATS, JsonObject.of("time", "7d", "filter", "source:a")))
        .isEqualTo(
            ADMIN
                .get(project.path("stack-rollups/stats"), "time", "7d", "filter", "source:a")
                .json());
    StackTotals totals = client.stackStats(search.time("7d")).await();
    assertThat(List.of(totals.totalEvents(), totals.totalStacks(), totals.newStacks()))
        .containsExactly(6L, 3L, 3L);
    assertThat(totals.buckets().stream().mapToLong(StackTotals.Bucket::events).sum()).isEqualTo(6);
  }

  @Test
  void amountsInSeveralCurrenciesHaveAFigureForEach() {
    client.track(project.id(), JsonArray.of(sale(10, "EUR"), sale(1000, "JPY")), "sales").await();
    client.flush().await();

    AnalyticsReply reply =
        client
            .query(AnalyticsRequest.in(project.id()).event("sale").metrics("sum:revenue"))
            .await();

    assertThat(reply.totals().get("sum:revenue")).isNaN();
    assertThat(reply.totalByCurrency("sum:revenue"))
        .isEqualTo(Map.of("EUR", 10.0, "JPY", 1000.0))
        .isEqualTo(reply.valueByCurrency(0, "sum:revenue"));
  }

  @Test
  void aComparisonHasTheRowsThatOnlyTheEarlierMonthHas() {
    Year year = Year.now(ZoneOffset.UTC).minusYears(1);
    JsonObject sale = sale(10, "EUR").put("date", year + "-10-31T10:00:00Z");
    client.track(project.id(), JsonArray.of(sale), "order-2").await();
    client.flush().await();
    AnalyticsRequest november =
        AnalyticsRequest.in(project.id())
            .time(year + "-11")
            .event("sale")
            .metrics("events")
            .with("compare", "previous-period");

    AnalyticsReply byDay = client.query(november.interval("day")).await();
    JsonObject byCurrency = client.query(november.groupBy("dimensions.currency")).await().json();

    assertThat(byDay.rows()).hasSize(31);
    assertThat(byDay.rows().get(30).bucket()).isNull();
    assertThat(byDay.rows().get(30).values().get("events")).isNaN();
    assertThat(Json.read(byCurrency.encode()).at("/rows/0/previous/change/events"))
        .hasToString("-1");
  }

  private static JsonObject sale(int revenue, String currency) {
    return JsonObject.of("name", "sale")
        .put("values", JsonObject.of("revenue", revenue))
        .put("dimensions", JsonObject.of("currency", currency));
  }

  @Test
  void trackedEventsAnswerAQueryAsTheRouteDoesAndARepeatedKeyCountsOnce() {
    JsonArray purchases =
        JsonArray.of(
            JsonObject.of(
                "name", "purchase", "visitor", "u-1", "dimensions", JsonObject.of("plan", "pro")),
            JsonObject.of("name", "purchase", "visitor", "u-2"));
    client.track(project.id(), purchases, "order-1").await();
    client.track(project.id(), purchases, "order-1").await();
    client.flush().await();

    AnalyticsReply reply =
        client
            .query(
                AnalyticsRequest.in(project.id())
                    .time("7d")
                    .event("purchase")
                    .metrics("events")
                    .groupBy("dimensions.plan")
                    .interval("day")
                    .with("fill", "none"))
            .await();

    assertThat(reply.totals()).isEqualTo(Map.of("events", 2.0));
    assertThat(reply.rows())
        .extracting(row -> row.dimensions().get("dimensions.plan"))
        .containsExactlyInAnyOrder("pro", null);
    assertThat(reply.warnings()).isEmpty();
    assertThat(Json.read(reply.json().encode()))
        .isEqualTo(
            ADMIN
                .post(
                    project.path("analytics/query"),
                    Map.of(
                        "time",
                        "7d",
                        "event",
                        "purchase",
                        "metrics",
                        List.of("events"),
                        "group_by",
                        List.of("dimensions.plan"),
                        "interval",
                        "day",
                        "fill",
                        "none"))
                .json());
    assertThat(
            refusal(client.track(project.id(), JsonArray.of(purchases.getValue(0)), "order-1"))
                .failureCode())
        .isEqualTo(42200);
  }

  @Test
  void aBodyMayBeJsonLinesInAStringOrABuffer() {
    String lines = SampleEvents.named("a") + "\n" + SampleEvents.named("b");

    assertThat(ask(Addresses.SUBMIT, lines).get("accepted").asInt()).isEqualTo(2);
    assertThat(ask(Addresses.SUBMIT, Buffer.buffer(lines)).get("accepted").asInt()).isEqualTo(2);
  }

  @Test
  void aRefusalHasTheCodeAndTheMessageOfTheRoute() {
    Map<String, FailureCode> codes =
        Map.of(
            "filter",
            FailureCode.INVALID_FILTER,
            "time",
            FailureCode.INVALID_TIME,
            "after",
            FailureCode.MALFORMED_CURSOR,
            "limit",
            FailureCode.INVALID_REQUEST);
    codes.forEach(
        (field, code) -> {
          ApiReply route = ADMIN.get(project.path("stack-rollups"), field, "(what");
          ReplyException refusal =
              refusal(request(Addresses.RANK_STACKS, JsonObject.of(field, "(what")));

          assertThat(refusal).hasMessage(route.text("code") + ": " + route.text("title"));
          assertThat(FailureCode.of(refusal)).contains(code);
        });
  }

  @Test
  void aRequestThatCannotBeReadSaysWhatToChange() {
    assertThat(refusal(request(Addresses.RANK_STACKS, JsonObject.of("fliter", "x"))))
        .hasMessageStartingWith("unprocessable: The field 'fliter' is unknown");
    assertThat(refusal(request(Addresses.RANK_STACKS, JsonObject.of("sort", JsonArray.of()))))
        .hasMessageContaining("a string or a number");
    assertThat(refusal(request(Addresses.SUBMIT, 7)))
        .hasMessageStartingWith("invalid_body: The body must be a JsonObject");
    assertThat(refusal(request(Addresses.SUBMIT, "x".repeat((10 << 20) + 1))))
        .hasMessageStartingWith("too_large: ");
    assertThat(refusal(request(Addresses.QUERY, JsonObject.of("filter", "x".repeat(64 << 10)))))
        .hasMessageStartingWith("too_large: ");
    assertThat(refusal(host.eventBus().request(Addresses.SUBMIT, logs("a"))))
        .hasMessageContaining("header project_id");
    assertThat(refusal(client.submit("987654321", logs("a"), null)))
        .hasMessageStartingWith("not_found: No project '987654321'");
  }

  @Test
  void manyWhoEnsureOneNameAtOnceGetOneProject() {
    String name = "Ensured " + project.id();
    List<ProjectInfo> ensured =
        Future.all(Stream.generate(() -> client.ensureProject(name, UTC)).limit(20).toList())
            .await()
            .list();
    ProjectInfo namesake = client.createProject(name, ZoneId.of("Asia/Tokyo")).await();

    assertThat(ensured).containsOnly(client.ensureProject(name, UTC).await());
    assertThat(client.projects().await())
        .filteredOn(each -> each.name().equals(name))
        .containsExactly(ensured.get(0), namesake);
    ApiReply stored = ADMIN.get("projects/" + namesake.id());
    assertThat(stored.text("server_key")).isEqualTo(namesake.serverKey());
    assertThat(stored.text("time_zone")).isEqualTo("Asia/Tokyo");
  }

  @Test
  void anOffsetServesAsATimeZone() {
    StackSearch search =
        StackSearch.in(project.id()).time("today").timeZone(ZoneId.of("Asia/Tokyo"));

    for (ZoneOffset offset : List.of(ZoneOffset.UTC, ZoneOffset.of("-03:30"))) {
      StackTotals.Bucket first =
          client.stackStats(search.timeZone(offset)).await().buckets().get(0);
      assertThat(first.date().withOffsetSameInstant(offset).toLocalTime())
          .isEqualTo(LocalTime.MIDNIGHT);
    }
    assertThat(client.createProject("Offset", ZoneOffset.UTC).await().timeZone()).isEqualTo(UTC);
  }

  @Test
  void anEventThatIsNotJsonFailsItsFutureAndThrowsNothing() {
    Future<?> receipt = client.submit(project.id(), JsonObject.of("message", UUID.randomUUID()));

    assertThat(receipt.cause()).hasMessageContaining("java.util.UUID");
  }

  @Test
  void aReadAlreadyShowsWhatANoticeTells() {
    List<StackChange> changes = new CopyOnWriteArrayList<>();
    var readOnFlush = new CompletableFuture<StackTotals>();
    client.onStackChanged(
        change -> {
          if (change.projectId().equals(project.id())) {
            changes.add(change);
          }
        });
    client.onFlushed(
        id -> {
          if (id.equals(project.id())) {
            client.stackStats(StackSearch.in(id)).onSuccess(readOnFlush::complete);
          }
        });

    client.submit(project.id(), logs("a", "a"), null).await();

    await()
        .until(
            () ->
                readOnFlush.isDone()
                    && changes.stream().anyMatch(change -> change.totalOccurrences() == 2));
    assertThat(readOnFlush.join().totalEvents()).isEqualTo(2);
    String stack = ADMIN.get(project.path("stacks")).column("id").get(0);
    ADMIN.delete("stacks/" + stack);
    await().until(() -> changes.stream().anyMatch(StackChange::deleted));
    assertThat(changes).extracting(StackChange::id).containsOnly(stack);
  }

  @Test
  void aStackIsAnnouncedOnceWhenCreatedAndAgainWhenItRegresses() {
    List<String> heard = new CopyOnWriteArrayList<>();
    client.onStackCreated(stack -> noteWithItsRank("created", stack, heard));
    client.onStackRegressed(stack -> noteWithItsRank("regressed", stack, heard));

    client.submit(project.id(), logs("a").getJsonObject(0).put("release", "1.0.0")).await();
    client.flush().await();
    await().until(() -> !heard.isEmpty());
    ADMIN
        .post(
            "stacks/"
                + ADMIN.get(project.path("stacks")).column("id").get(0)
                + "/mark-fixed?version=1.1.0")
        .expect(200);
    client.submit(project.id(), logs("a").getJsonObject(0).put("release", "1.1.0")).await();
    client.flush().await();

    await().until(() -> heard.size() > 1);
    assertThat(heard)
        .containsExactly(
            "created a in 1.0.0: read as open, 1", "regressed a in 1.1.0: read as regressed, 2");
  }

  private void noteWithItsRank(String kind, StackTransition stack, List<String> heard) {
    if (stack.projectId().equals(project.id())) {
      client
          .rankStacks(StackSearch.in(project.id()))
          .map(page -> page.rows().get(0))
          .onSuccess(
              row ->
                  heard.add(
                      "%s %s in %s: read as %s, %d"
                          .formatted(
                              kind, stack.title(), stack.release(), row.status(), row.total())));
    }
  }

  static JsonArray logs(String... names) {
    return new JsonArray(
        Json.array().addAll(Stream.of(names).map(SampleEvents::named).toList()).toString());
  }

  private JsonNode ask(String address, Object body) {
    return Json.read(request(address, body).await().body().encode());
  }

  private Future<Message<JsonObject>> request(String address, Object body) {
    return host.eventBus()
        .request(address, body, new DeliveryOptions().addHeader("project_id", project.id()));
  }

  private static ReplyException refusal(Future<?> reply) {
    return catchThrowableOfType(ReplyException.class, reply::await);
  }
}
