package dev.stackroll.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored stack: the events of one project that share a signature.
 *
 * @param id see {@link Ids#stackId}
 * @param signatureHash the hash of the signature that opened the stack, before anything in it was
 *     masked
 * @param version rises with every change, so that a copy can tell newer from older
 */
public record Stack(
    String id,
    long projectId,
    String type,
    String title,
    String signatureHash,
    Signature signature,
    Triage triage,
    Counters counters,
    Instant createdAt,
    Instant updatedAt,
    boolean deleted,
    long version) {

  /** What people have decided about a stack. */
  public record Triage(
      StackStatus status,
      @Nullable Instant fixedAt,
      @Nullable String fixedInRelease,
      @Nullable Instant snoozedUntil,
      boolean critical,
      List<String> links) {}

  /**
   * What a stack's events add up to, over its whole life.
   *
   * @param total the sum of the events' counts
   * @param firstRelease the release of the earliest event that names one
   * @param lastRelease the release of the latest event that names one
   * @param environmentStarts empty where they are not known
   */
  public record Counters(
      long total,
      Instant firstOccurrence,
      Instant lastOccurrence,
      @Nullable String firstRelease,
      @Nullable String lastRelease,
      List<String> tags,
      List<EnvironmentStart> environmentStarts) {}
}
