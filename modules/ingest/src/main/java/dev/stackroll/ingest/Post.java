package dev.stackroll.ingest;

import com.google.common.base.Strings;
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

/** Collects the events of one post as journal candidates, while its format reads them. */
final class Post implements Format.Sink {
  /** An {@code Idempotency-Key} and the body that came with it, both hashed. */
  record Key(UUID hash, UUID bodyHash) {}

  /** This key spares hashing each event's signature. The parts are a list, as order counts. */
  private record GroupKey(List<Map.Entry<String, String>> parts, @Nullable String formerHash) {}

  /** This is the heap of the objects around one part of a signature. */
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
  private final Map<GroupKey, Candidate.Group> groups = new HashMap<>();
  private final Set<String> releases = new LinkedHashSet<>();
  private @Nullable Claim rowClaim;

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
    Candidate.Group group = groupOf(stacked);
    var content =
        new Candidate.Unstacked(
            group, event.type(), stacked.title(), date, Json.bytes(EventJson.write(event)));
    Claim.EventId id = eventId(group.signatureHash(), event.referenceId(), date);
    add(content, identifier.ofStacked(Who.of(event, submission), date), id, index);
    if (event.release() != null) {
      releases.add(event.release());
    }
  }

  @Override
  public void tracked(TrackedEvent event, int index) {
    var content = new Candidate.Ready(new JournalRecord.Tracked(scrubber.scrub(event.hit())));
    Claim.EventId id = eventId(event.hit().name(), event.id(), event.hit().time());
    add(content, identifier.ofTracked(event.who(), event.hit().time()), id, index);
  }

  @Override
  public void nextRowIs(String rowKey) {
    rowClaim = Claim.ofPlace(Claim.Origin.FILE, Hashes.ofImportedRow(project.id(), rowKey));
  }

  List<Candidate> candidates() {
    return candidates;
  }

  /** Returns the releases in the order of their first appearance. */
  Set<String> releases() {
    return releases;
  }

  @Nullable Key key() {
    return key;
  }

  private Claim.@Nullable EventId eventId(String kind, @Nullable String id, Instant date) {
    return id == null ? null : new Claim.EventId(project.id(), kind, id, date);
  }

  private void add(
      Candidate.Content content,
      Visitors.Identified identified,
      Claim.@Nullable EventId id,
      int index) {
    var candidate =
        new Candidate(
            laneOf(identified, id),
            claimOf(id, index),
            rowClaim,
            project.id(),
            arrival,
            identified.visitor(),
            content);
    memory.take(candidate.weight());
    candidates.add(candidate);
  }

  private int laneOf(Visitors.Identified identified, Claim.@Nullable EventId id) {
    if (identified.lane() != null) {
      return identified.lane();
    }
    return id == null ? defaultLane : Hashes.lane(project.id(), id.id());
  }

  private @Nullable Claim claimOf(Claim.@Nullable EventId id, int index) {
    if (id != null) {
      // A row with no date is given its arrival, which a repeat of it would not share.
      boolean isDatedRow =
          rowClaim != null && !id.date().equals(arrival.truncatedTo(ChronoUnit.MILLIS));
      return isDatedRow ? Claim.ofImported(id) : Claim.ofPosted(id);
    }
    return key == null
        ? null
        : Claim.ofPlace(Claim.Origin.POST, Hashes.ofEntry(key.hash(), key.bodyHash(), index));
  }

  private Candidate.Group groupOf(StackedEvent event) {
    Signature signature = event.signature();
    String former = event.formerSignatureHash();
    return groups.computeIfAbsent(
        new GroupKey(List.copyOf(signature.parts().entrySet()), former),
        key -> {
          signature.parts().values().forEach(part -> memory.take(PART_BYTES + part.length()));
          String hash = signature.hash();
          String name = project.id() + ":" + hash + ":" + Strings.nullToEmpty(former);
          return new Candidate.Group(project.id(), hash, former, signature, name);
        });
  }
}
