package dev.stackroll.ingest;

import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.Signature;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.protocol.Submission;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the events of one post into candidates, as they are read. */
final class Post {
  /** An {@code Idempotency-Key} and the body that came with it, both hashed. */
  record Key(UUID hash, UUID bodyHash) {}

  /** The objects around one part of a signature. */
  private static final int PART_BYTES = 160;

  private final Project project;
  private final Instant arrival;
  private final int defaultLane;
  private final @Nullable Key key;
  private final Intake.Share memory;

  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<String, Candidate.Group> groups = new HashMap<>();
  private final Set<String> releases = new LinkedHashSet<>();

  /** The default lane takes the events that have neither a user nor an id. */
  Post(
      Project project,
      Submission submission,
      @Nullable String idempotencyKey,
      int defaultLane,
      Intake.Share memory) {
    this.project = project;
    this.arrival = submission.arrival().truncatedTo(ChronoUnit.MICROS);
    this.defaultLane = defaultLane;
    this.memory = memory;
    this.key =
        idempotencyKey == null
            ? null
            : new Key(
                Hashes.ofIdempotencyKey(project.id(), idempotencyKey),
                Hashes.ofBody(submission.body()));
  }

  void add(StackedEvent stacked, int index) {
    Event event = stacked.event();
    Instant date = event.date().toInstant();
    var candidate =
        new Candidate(
            laneOf(event),
            claimOf(event, index),
            groupOf(stacked.signature()),
            event.type(),
            stacked.title(),
            date,
            arrival,
            LocalDate.ofInstant(date, project.timeZone()),
            Json.bytes(EventJson.write(event)));
    memory.take(candidate.weight());
    candidates.add(candidate);
    if (event.release() != null) {
      releases.add(event.release());
    }
  }

  List<Candidate> candidates() {
    return candidates;
  }

  /** In order of appearance. */
  Set<String> releases() {
    return releases;
  }

  @Nullable Key key() {
    return key;
  }

  private int laneOf(Event event) {
    String name = event.identity() != null ? event.identity() : event.referenceId();
    return name == null ? defaultLane : Hashes.lane(project.id(), name);
  }

  private @Nullable UUID claimOf(Event event, int index) {
    if (event.referenceId() != null) {
      return Hashes.ofEventId(project.id(), event.referenceId());
    }
    return key == null ? null : Hashes.ofEntry(key.hash(), key.bodyHash(), index);
  }

  private Candidate.Group groupOf(Signature signature) {
    return groups.computeIfAbsent(
        signature.hash(),
        hash -> {
          signature.parts().values().forEach(part -> memory.take(PART_BYTES + part.length()));
          return new Candidate.Group(project.id(), hash, signature);
        });
  }
}
