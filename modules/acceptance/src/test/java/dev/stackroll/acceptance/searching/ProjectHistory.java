package dev.stackroll.acceptance.searching;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Plays a project's life through the API, and notes what the manual says must come of it. Only what
 * the server alone decides is read back: ids, hashes, the sender, and readings of its clock.
 */
final class ProjectHistory {
  private static final List<String> SENDERS = List.of("exceptionless-js/3.2.1", "Shop-Agent/1.0");
  private static final int EVENTS_PER_POST = 400;

  private final TestServer server;
  private final ApiClient api;
  private final TestProject project;
  private final SeededChoices dice;
  private final StackTraffic traffic;
  private final List<OracleFacts> events = new ArrayList<>();
  private final List<OracleFacts> stacks = new ArrayList<>();
  private final List<OracleFacts> deletedEvents = new ArrayList<>();

  private ProjectHistory(TestServer server, String name) {
    this.server = server;
    this.api = server.admin();
    this.project = api.createProject(name, GeneratedProject.ZONE.getId());
    this.dice = new SeededChoices(name);
    this.traffic = new StackTraffic(dice);
  }

  static ProjectHistory play(TestServer server, String name, int stackCount) {
    var history = new ProjectHistory(server, name);
    history.open(IntStream.range(0, stackCount).mapToObj(history.traffic::stack).toList());
    history.post(history.repeats());
    history.readBackEvents();
    history.triage();
    history.deleteAndRevive();
    history.readBackEvents();
    history.readBackStacks();
    return history;
  }

  TestProject project() {
    return project;
  }

  List<OracleFacts> events() {
    return events;
  }

  List<OracleFacts> stacks() {
    return stacks;
  }

  List<OracleFacts> deletedEvents() {
    return deletedEvents;
  }

  /** Opening events go ahead of the rest, so that the order of arrival is beyond doubt. */
  private void open(List<OracleFacts> newStacks) {
    List<PlannedEvent> openers = newStacks.stream().map(traffic::event).toList();
    for (PlannedEvent opener : openers) {
      opener.facts().add("first", true);
      opener.facts().stack().add("title", opener.facts().text("would-be title"));
    }
    stacks.addAll(newStacks);
    post(openers);
  }

  private List<PlannedEvent> repeats() {
    List<PlannedEvent> repeats = new ArrayList<>();
    for (OracleFacts stack : stacks) {
      int more = dice.percent(6) ? 20 + dice.below(40) : dice.pick(List.of(0, 0, 1, 1, 2, 3, 5, 8));
      IntStream.range(0, more).forEach(i -> repeats.add(traffic.event(stack)));
    }
    return repeats;
  }

  private void post(List<PlannedEvent> drafts) {
    for (List<PlannedEvent> batch : Lists.partition(drafts, EVENTS_PER_POST)) {
      server.clock().advance(Duration.ofMinutes(2));
      List<?> body = batch.stream().map(PlannedEvent::json).toList();
      ApiReply answer =
          api.as(project.key()).post("events", body, "User-Agent", dice.pick(SENDERS)).expect(202);
      assertThat(answer.json().get("rejected")).isEmpty();
    }
    api.flush();
    drafts.stream()
        .map(PlannedEvent::facts)
        .filter(event -> !event.stack().text("status").equals("discarded"))
        .forEach(events::add);
  }

  private void triage() {
    setStatus(every(11, 0), "fixed", "mark-fixed");
    setStatus(every(11, 1), "fixed", "mark-fixed?version=2.0.0");
    every(11, 1).forEach(stack -> stack.add("version_fixed", "2.0.0"));
    setStatus(every(11, 2), "ignored", "change-status?status=ignored");
    setStatus(every(22, 3), "discarded", "change-status?status=discarded");
    snooze(every(22, 4), GeneratedProject.NOW.plus(20, ChronoUnit.DAYS));
    snooze(every(22, 15), GeneratedProject.NOW.plus(40, ChronoUnit.DAYS));
    change(every(7, 0), "mark-critical");
    every(7, 0).forEach(stack -> stack.set("critical", true));
    for (int i = 0; i < Vocabulary.LINKS.size(); i++) {
      String link = Vocabulary.LINKS.get(i);
      List<OracleFacts> linked = every(12 + i, 0);
      api.post(path(linked) + "/add-link", Map.of("value", link)).expect(200);
      linked.forEach(stack -> stack.add("links", link));
    }
    post(every(3, 0).stream().map(this::afterTriage).toList());
  }

  /** A new event in a new release, which regresses a fix of either kind. */
  private PlannedEvent afterTriage(OracleFacts stack) {
    PlannedEvent event = traffic.event(stack, server.clock().instant().plusSeconds(60), "2.1.0");
    if (stack.text("status").equals("fixed")) {
      stack.set("status", "regressed");
    }
    if (stack.all("critical", Boolean.class).contains(true)) {
      event.facts().add("tag", "Critical");
    }
    return event;
  }

  private void setStatus(List<OracleFacts> chosen, String status, String action) {
    change(chosen, action);
    chosen.forEach(stack -> stack.set("status", status));
  }

  private void snooze(List<OracleFacts> chosen, Instant until) {
    setStatus(chosen, "snoozed", "mark-snoozed?snoozeUntilUtc=" + until);
    chosen.forEach(stack -> stack.add("snooze_until_utc", until));
  }

  private void change(List<OracleFacts> chosen, String action) {
    server.clock().advance(Duration.ofMinutes(2));
    api.post(path(chosen) + "/" + action).expect(200);
  }

  /** The busiest stack goes too, so that every ranking would show a deleted stack that lingered. */
  private void deleteAndRevive() {
    Map<OracleFacts, List<OracleFacts>> byStack =
        events.stream().collect(groupingBy(OracleFacts::stack));
    OracleFacts busiest = stacks.get(0);
    for (OracleFacts stack : stacks) {
      busiest = byStack.get(stack).size() > byStack.get(busiest).size() ? stack : busiest;
    }
    List<OracleFacts> doomed = new ArrayList<>(every(19, 5));
    if (!doomed.contains(busiest)) {
      doomed.add(busiest);
    }
    api.delete(path(doomed)).expect(202);
    doomed.forEach(stack -> deletedEvents.addAll(byStack.get(stack)));
    stacks.removeAll(doomed);
    events.removeAll(deletedEvents);

    OracleFacts reborn = traffic.stackLike(busiest);
    open(List.of(reborn));
    post(List.of(traffic.event(reborn), traffic.event(reborn)));
  }

  private List<OracleFacts> every(int step, int offset) {
    return stacks.stream().filter(stack -> stack.number("number") % step == offset).toList();
  }

  private static String path(List<OracleFacts> chosen) {
    return "stacks/" + chosen.stream().map(OracleFacts::id).collect(joining(","));
  }

  private void readBackEvents() {
    Map<Long, JsonNode> stored = new HashMap<>();
    for (JsonNode row : rows("events")) {
      assertThat(stored.put(row.at("/data/" + StackTraffic.SERIAL).asLong(), row)).isNull();
    }
    assertThat(stored.keySet())
        .as("the listed events, seed %d", SeededChoices.SEED)
        .containsExactlyInAnyOrderElementsOf(
            events.stream().map(event -> event.number(StackTraffic.SERIAL)).toList());
    for (OracleFacts event : events) {
      if (!event.has("id")) {
        identify(event, stored.get(event.number(StackTraffic.SERIAL)));
      }
    }
  }

  private void identify(OracleFacts event, JsonNode row) {
    String stackId = row.required("stack_id").asText();
    if (!event.stack().has("id")) {
      event.stack().add("id", stackId);
    }
    assertThat(stackId).as("the stack of %s", row).isEqualTo(event.stack().id());
    event.add("id", row.required("id").asText());
    event.add("stack", stackId);
    event.add("project", project.id());
    event.add("created_utc", Instant.parse(row.required("created_utc").asText()));
    event.set("first", event.has("first"));
    JsonNode sender = row.requiredAt("/data/@submission_client");
    event.add("client.useragent", sender.path("user_agent").textValue());
    event.add("client.version", sender.path("version").textValue());
    DerivedFields.completeEvent(event);
  }

  private void readBackStacks() {
    Map<String, JsonNode> stored = new HashMap<>();
    rows("stacks").forEach(row -> stored.put(row.required("id").asText(), row));
    assertThat(stored.keySet())
        .as("the listed stacks, seed %d", SeededChoices.SEED)
        .containsExactlyInAnyOrderElementsOf(stacks.stream().map(OracleFacts::id).toList());
    Map<OracleFacts, List<OracleFacts>> byStack =
        events.stream().collect(groupingBy(OracleFacts::stack));
    for (OracleFacts stack : stacks) {
      JsonNode row = stored.get(stack.id());
      stack.add("project", project.id());
      stack.add("signature", row.required("signature_hash").asText());
      List<String> clockReadings = new ArrayList<>(List.of("created_utc", "updated_utc"));
      if (List.of("fixed", "regressed").contains(stack.text("status"))) {
        clockReadings.add("date_fixed");
      }
      clockReadings.forEach(field -> stack.add(field, Instant.parse(row.required(field).asText())));
      DerivedFields.completeStack(stack, byStack.get(stack));
    }
  }

  private List<JsonNode> rows(String route) {
    return api.pages(project.path(route), "limit", "1000").stream()
        .flatMap(page -> page.rows().stream())
        .toList();
  }
}
