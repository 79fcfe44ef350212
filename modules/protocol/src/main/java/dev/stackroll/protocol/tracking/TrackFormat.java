package dev.stackroll.protocol.tracking;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.PostEntryReader;
import dev.stackroll.protocol.body.RejectedEntry;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventDates;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one post to {@code /track}, whose sender names each event's visitor and time. */
public final class TrackFormat implements PostFormat {
  private static final Set<String> KNOWN_FIELDS =
      Text.wordSet("name date id visitor url referrer ip user_agent dimensions values interactive");

  /** This is more than a name or a dimension keeps, because stripping spaces may shorten it. */
  private static final int MAX_MEMBER_CHARS = 4 * Hit.MAX_DIMENSION_LENGTH;

  /** Each new agent runs hundreds of patterns, so more would hold a thread for a long time. */
  private static final int MAX_AGENTS = 10_000;

  private final HitDeriver deriver;

  /** Hashes are enough to count by, and take little room. */
  private final Set<Integer> userAgentHashes = new HashSet<>();

  public TrackFormat(HitDeriver deriver) {
    this.deriver = deriver;
  }

  @Override
  public List<RejectedEntry> read(Submission submission, EventReader reader, EventSink sink) {
    return reader.entryReader().read(submission, objectHandler(submission, sink));
  }

  public PostEntryReader.ObjectHandler objectHandler(Submission submission, EventSink sink) {
    return (parser, index) -> {
      var fields = SentFields.read(parser, KNOWN_FIELDS, MAX_MEMBER_CHARS);
      return deliver(fields, submission, sink, index);
    };
  }

  private @Nullable String deliver(
      SentFields fields, Submission submission, EventSink sink, int index) {
    Optional<TrackedEvent> event;
    try {
      event = toTrackedEvent(fields, submission);
    } catch (Problem rejected) {
      return rejected.getMessage();
    }
    if (userAgentHashes.size() > MAX_AGENTS) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "The body holds more than the limit of %d different user agents. Send fewer events in each post."
              .formatted(MAX_AGENTS));
    }
    event.ifPresent(tracked -> sink.acceptTracked(tracked, index));
    return null;
  }

  private Optional<TrackedEvent> toTrackedEvent(SentFields fields, Submission submission) {
    String name = TrackedNames.requireEventName(fields.text("name"));
    Instant time = EventDates.parseOrReject(fields.text("date"), name, submission);
    String url = fields.text("url");
    var sent =
        new SentEvent(
            name,
            url == null ? null : TrackedUrl.parse(url),
            fields.text("referrer"),
            TrackedNames.usableDimensions(
                fields.object("dimensions"), TrackedNames::storedDimensionName),
            TrackedNames.requireValues(fields.object("values")),
            fields.flag(true, "interactive"));
    var visitor =
        new VisitorIdentity(fields.text("visitor"), fields.text("ip"), fields.text("user_agent"));
    userAgentHashes.add(Objects.hashCode(visitor.userAgent()));
    return deriver.derive(sent, time, visitor, fields.text("id"));
  }
}
