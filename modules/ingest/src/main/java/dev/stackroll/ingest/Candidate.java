package dev.stackroll.ingest;

import dev.stackroll.model.Signature;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event on its way to the journal. It may yet prove a repeat, or belong to a discarded stack.
 *
 * @param claim what a repeat of it would claim too
 * @param json in the form of {@link EventJson}
 */
@SuppressWarnings("ArrayRecordComponent") // The JSON is only passed on, and never compared.
record Candidate(
    int lane,
    @Nullable UUID claim,
    Group group,
    String type,
    String title,
    Instant date,
    Instant arrival,
    LocalDate localDay,
    byte[] json) {

  /**
   * A project's events with one signature. They go to the latest generation of its stack.
   *
   * @param name the same for equal groups, and cheaper to compare
   */
  record Group(long projectId, String signatureHash, Signature signature, String name) {
    Group(long projectId, String signatureHash, Signature signature) {
      this(projectId, signatureHash, signature, projectId + ":" + signatureHash);
    }
  }

  /** The record, its dates, its claim and the headers of its arrays. */
  private static final int FIXED_BYTES = 256;

  /** Roughly the heap that it holds, without its group. */
  int weight() {
    return FIXED_BYTES + title.length() + json.length;
  }
}
