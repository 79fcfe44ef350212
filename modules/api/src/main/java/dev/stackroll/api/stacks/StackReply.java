package dev.stackroll.api.stacks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.json.HexId;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.model.Project;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.summaries.ListSummaries;
import dev.stackroll.protocol.summaries.ListSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stack as callers see it: as it is stored, or with its figures for a selection of events. */
public sealed interface StackReply {
  @Schema(name = "Stack")
  record Stored(
      @HexId String id,
      @NumericId long projectId,
      String type,
      @Property(schema = "StackStatus") StackStatus status,
      String title,
      String signatureHash,
      Map<String, String> signatureInfo,
      @Property("The project's id and the hash.") String duplicateSignature,
      List<String> tags,
      @Property("Its links.") List<String> references,
      @Property("The sum of its events' counts.") long totalOccurrences,
      Instant firstOccurrence,
      Instant lastOccurrence,
      @Nullable String firstRelease,
      @Nullable String lastRelease,
      @Nullable Instant dateFixed,
      @Nullable String fixedInVersion,
      @Nullable Instant snoozeUntilUtc,
      boolean occurrencesAreCritical,
      @Property("Whether it is open or regressed.") boolean allowNotifications,
      boolean isDeleted,
      Instant createdUtc,
      Instant updatedUtc)
      implements StackReply {
    static Stored of(Stack stack) {
      Stack.Triage triage = stack.triage();
      Stack.Counters counters = stack.counters();
      return new Stored(
          stack.id(),
          stack.projectId(),
          stack.type(),
          triage.status(),
          stack.title(),
          stack.signatureHash(),
          stack.signature().parts(),
          stack.projectId() + ":" + stack.signatureHash(),
          sortedTags(counters.tags()),
          triage.links(),
          counters.total(),
          counters.firstOccurrence(),
          counters.lastOccurrence(),
          counters.firstRelease(),
          counters.lastRelease(),
          triage.fixedAt(),
          triage.fixedInRelease(),
          triage.snoozedUntil(),
          triage.critical(),
          triage.status() == StackStatus.OPEN || triage.status() == StackStatus.REGRESSED,
          stack.deleted(),
          stack.createdAt(),
          stack.updatedAt());
    }
  }

  @Schema(name = "StackRollup")
  record Ranked(
      @HexId String id,
      @NumericId long projectId,
      String projectName,
      String title,
      @Property(schema = "StackStatus") StackStatus status,
      List<String> tags,
      @Property("The sum of the matching events' counts.") long total,
      @Property("Their distinct identities.") long users,
      @Property("The project's identities in the range, whatever the filter.") long totalUsers,
      @Property("Of the matching events.") Instant firstOccurrence,
      @Property("Of the matching events.") Instant lastOccurrence,
      @Property(example = "stack-error-summary") String templateKey,
      @Property("The template's values.") ObjectNode data)
      implements StackReply {
    static Ranked of(StackWithFigures rollup, Project project) {
      Stack stack = rollup.stack();
      ListSummary summary = ListSummaries.ofStack(stack.type(), stack.signature());
      return new Ranked(
          stack.id(),
          project.id(),
          project.name(),
          stack.title(),
          stack.triage().status(),
          sortedTags(stack.counters().tags()),
          rollup.total(),
          rollup.users(),
          requireNonNull(rollup.projectUsers(), "projectUsers"),
          rollup.firstOccurrence(),
          rollup.lastOccurrence(),
          summary.templateKey(),
          summary.data());
    }
  }

  static List<String> sortedTags(List<String> tags) {
    return tags.stream().sorted(String.CASE_INSENSITIVE_ORDER).toList();
  }
}
