package dev.stackroll.acceptance.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.schema.EventColumns;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Gives each test a project of its own, with ways to fill it and to read its ranking. */
abstract class RankedProject {
  /** It matches every event here, and only raw events can tell. */
  static final String RAW = "_exists_:message";

  /** It matches every event too, and the facets of rows can tell. */
  static final String BY_FACETS = "-environment:nowhere";

  final TestServer server = TestServer.shared();
  final ApiClient admin = server.admin();
  final TestProject project = admin.createProject("Shop", "Asia/Kolkata");
  final Instant then = server.clock().instant().minus(Duration.ofDays(5));

  String ofProject() {
    return "stack_id IN (SELECT id FROM stacks WHERE project_id = " + project.id() + ")";
  }

  void deleteRawEvents(Condition which) {
    try (var stores = new DirectStoreAccess(server)) {
      var remover = new DocumentRemover(stores.elasticsearch);
      remover
          .find(
              server.name() + "-events",
              Condition.all(Condition.is(EventColumns.PROJECT, project.id()), which))
          .compose(remover::delete)
          .await();
    }
  }

  ObjectNode eventOfNow(String stack, String user) {
    return event(stack, server.clock().instant(), user);
  }

  ObjectNode event(String stack, int hoursLater, String user) {
    return event(stack, then.plus(Duration.ofHours(hoursLater)), user);
  }

  static ObjectNode event(String stack, Instant date, String user) {
    ObjectNode event = SampleEvents.named(stack, date);
    event.putObject("@user").put("identity", user);
    return event;
  }

  void post(ObjectNode... events) {
    Lists.partition(List.of(events), 5_000).forEach(some -> admin.submit(project, some));
    admin.flush();
  }

  void assertRanking(String... rows) {
    assertThat(ranking("")).containsExactly(rows);
    assertThat(ranking(BY_FACETS)).containsExactly(rows);
    assertThat(ranking(RAW)).containsExactly(rows);
  }

  List<String> ranking(String filter) {
    return admin.get(project.path("stack-rollups"), "filter", filter).expect(200).rows().stream()
        .map(
            row ->
                "%s %s %s of %s"
                    .formatted(
                        row.get("title").asText(),
                        row.get("total"),
                        row.get("users"),
                        row.get("total_users")))
        .toList();
  }
}
