package dev.stackroll.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.StackOccurrences;
import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.bus.Notices;
import dev.stackroll.model.bus.StackRollup;
import dev.stackroll.model.bus.StackStats;
import dev.stackroll.protocol.Summaries;
import dev.stackroll.protocol.Summary;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of stacks and events. A field with no value is left out; times are in UTC. */
final class Views {
  private Views() {}

  static ObjectNode stack(Stack stack) {
    Stack.Triage triage = stack.triage();
    Stack.Counters counters = stack.counters();
    String signatureHash = stack.signatureHash();
    ObjectNode json =
        Json.object()
            .put("id", stack.id())
            .put("project_id", Long.toString(stack.projectId()))
            .put("type", stack.type())
            .put("status", triage.status().key())
            .put("title", stack.title())
            .put("signature_hash", signatureHash);
    stack.signature().parts().forEach(json.putObject("signature_info")::put);
    json.put("duplicate_signature", stack.projectId() + ":" + signatureHash);
    putTags(json, counters.tags());
    triage.links().forEach(json.putArray("references")::add);
    json.put("total_occurrences", counters.total())
        .put("first_occurrence", counters.firstOccurrence().toString())
        .put("last_occurrence", counters.lastOccurrence().toString());
    putIfPresent(json, "first_release", counters.firstRelease());
    putIfPresent(json, "last_release", counters.lastRelease());
    putIfPresent(json, "date_fixed", triage.fixedAt());
    putIfPresent(json, "fixed_in_version", triage.fixedInRelease());
    putIfPresent(json, "snooze_until_utc", triage.snoozedUntil());
    return json.put("occurrences_are_critical", triage.critical())
        .put(
            "allow_notifications",
            triage.status() == StackStatus.OPEN || triage.status() == StackStatus.REGRESSED)
        .put("is_deleted", stack.deleted())
        .put("created_utc", stack.createdAt().toString())
        .put("updated_utc", stack.updatedAt().toString());
  }

  /** Every column is in every row. */
  static ObjectNode rollup(StackRollup rollup, Project project) {
    Stack stack = rollup.stack();
    ObjectNode json =
        listed(stack.id(), project)
            .put("title", stack.title())
            .put("status", stack.triage().status().key());
    putTags(json, stack.counters().tags());
    json.put("total", rollup.total())
        .put("users", rollup.users())
        .put("total_users", requireNonNull(rollup.projectUsers(), "projectUsers"))
        .put("first_occurrence", rollup.firstOccurrence().toString())
        .put("last_occurrence", rollup.lastOccurrence().toString());
    return withSummary(json, Summaries.ofStack(stack.type(), stack.signature()));
  }

  static ObjectNode change(Notices.ChangedStack stack) {
    return Json.object()
        .put("id", stack.id())
        .put("status", stack.status().key())
        .put("total_occurrences", stack.total())
        .put("last_occurrence", Instant.ofEpochMilli(stack.lastOccurrenceMillis()).toString())
        .put("is_deleted", stack.deleted());
  }

  static ObjectNode stats(StackStats stats) {
    ObjectNode json =
        Json.object()
            .put("total_events", stats.totalEvents())
            .put("total_stacks", stats.totalStacks())
            .put("new_stacks", stats.newStacks())
            .put("interval", stats.interval());
    ArrayNode buckets = json.putArray("buckets");
    for (StackStats.Bucket bucket : stats.buckets()) {
      buckets
          .addObject()
          .put("date", bucket.date().toString())
          .put("events", bucket.events())
          .put("stacks", bucket.stacks());
    }
    return json;
  }

  static ObjectNode occurrences(StackOccurrences.Bucket bucket) {
    return Json.object()
        .put("date", bucket.start().toString())
        .put("total", bucket.total())
        .put("first_occurrence", bucket.firstOccurrence().toString())
        .put("last_occurrence", bucket.lastOccurrence().toString());
  }

  static ObjectNode event(StoredEvent stored) {
    return Json.object()
        .put("id", stored.id())
        .put("project_id", Long.toString(stored.projectId()))
        .put("stack_id", stored.stackId())
        .put("is_first_occurrence", stored.first())
        .put("created_utc", stored.arrival().toString())
        .setAll(EventJson.write(stored.event()));
  }

  static ObjectNode eventSummary(StoredEvent stored, Project project) {
    Event event = stored.event();
    ObjectNode json =
        listed(stored.id(), project)
            .put("stack_id", stored.stackId())
            .put("date", DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(event.date()))
            .put("type", event.type());
    putTags(json, event.tags());
    putIfPresent(json, "version", event.release());
    return withSummary(json, Summaries.ofEvent(event));
  }

  private static ObjectNode listed(String id, Project project) {
    return Json.object()
        .put("id", id)
        .put("project_id", Long.toString(project.id()))
        .put("project_name", project.name());
  }

  private static ObjectNode withSummary(ObjectNode json, Summary summary) {
    return json.put("template_key", summary.templateKey()).set("data", summary.data());
  }

  private static void putTags(ObjectNode json, List<String> tags) {
    tags.stream().sorted(String.CASE_INSENSITIVE_ORDER).forEach(json.putArray("tags")::add);
  }

  static void putIfPresent(ObjectNode json, String name, @Nullable Object value) {
    if (value != null) {
      json.put(name, value.toString());
    }
  }
}
