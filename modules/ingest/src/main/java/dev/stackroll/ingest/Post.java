package dev.stackroll.ingest;

import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.Signature;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Scrubber;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.Who;
import java.time.Instant;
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
final class Post implements Format.Sink {
  /** An {@code Idempotency-Key} and the body that came with it, both hashed. */
  record Key(UUID hash, UUID bodyHash) {}

  /** The objects around one part of a signature. */
  private static final int PART_BYTES = 160;

  private final Project project;
  private final Submission submission;
  private final Visitors.Identifier identifier;
  private final Scrubber scrubber;
  private final Instant arrival;
  private final int defaultLane;
  private final @Nullable Key key;
  private final Intake.Share memory;

  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<String, Candidate.Group> groups = new HashMap<>();
  private final Set<String> releases = new LinkedHashSet<>();
  private @Nullable UUID rowClaim;

  /** The default lane takes the events that have neither a visitor nor an id. */
  Post(
      Project project,
      Submission submission,
      @Nullable String idempotencyKey,
      int defaultLane,
      Intake.Share memory,
      Visitors.Identifier identifier,
      Scrubber scrubber) {
    this.scrubber = scrubber;
    this.project = project;
    this.submission = submission;
    this.identifier = identifier;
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

  @Override
  public void stacked(StackedEvent stacked, int index) {
    Event event = stacked.event();
    Instant date = event.date().toInstant();
    var content =
        new Candidate.Unstacked(
            groupOf(stacked.signature()),
            event.type(),
            stacked.title(),
            date,
            Json.bytes(EventJson.write(event)));
    add(content, identifier.ofStacked(Who.of(event, submission), date), event.referenceId(), index);
    if (event.release() != null) {
      releases.add(event.release());
    }
  }

  @Override
  public void tracked(TrackedEvent event, int index) {
    var content = new Candidate.Ready(new JournalRecord.Tracked(scrubber.scrub(event.hit())));
    add(content, identifier.ofTracked(event.who(), event.hit().time()), event.id(), index);
  }

  @Override
  public void nextRowIs(String rowKey) {
    rowClaim = Hashes.ofImportedRow(project.id(), rowKey);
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

  private void add(
      Candidate.Content content, Visitors.Identified who, @Nullable String id, int index) {
    var candidate =
        new Candidate(
            laneOf(who, id),
            claimOf(id, index),
            rowClaim,
            project.id(),
            arrival,
            who.visitor(),
            content);
    memory.take(candidate.weight());
    candidates.add(candidate);
  }

  private int laneOf(Visitors.Identified who, @Nullable String id) {
    if (who.lane() != null) {
      return who.lane();
    }
    return id == null ? defaultLane : Hashes.lane(project.id(), id);
  }

  private @Nullable UUID claimOf(@Nullable String id, int index) {
    if (id != null) {
      return Hashes.ofEventId(project.id(), id);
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
