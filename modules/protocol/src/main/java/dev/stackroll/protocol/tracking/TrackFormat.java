package dev.stackroll.protocol.tracking;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.Entries;
import dev.stackroll.protocol.EventDates;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Rejection;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.Who;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events of /track, whose sender names each one's visitor and time. It serves one post. */
public final class TrackFormat implements Format {
  private static final Set<String> FIELDS =
      Set.of(
          "name",
          "date",
          "id",
          "visitor",
          "url",
          "referrer",
          "ip",
          "user_agent",
          "dimensions",
          "values",
          "interactive");

  /** More than a name or a dimension keeps, so that there is room for what trimming takes off. */
  private static final int MAX_MEMBER_CHARS = 4 * Hit.MAX_DIMENSION_LENGTH;

  /** Each new one runs hundreds of patterns, so more would hold a thread for a long time. */
  private static final int MAX_AGENTS = 10_000;

  private final Tracker tracker;

  /** Hashes are enough to count by, and take little room. */
  private final Set<Integer> agents = new HashSet<>();

  public TrackFormat(Tracker tracker) {
    this.tracker = tracker;
  }

  @Override
  public List<Rejection> read(Submission submission, EventReader events, Sink sink) {
    return events.entries().read(submission, objects(submission, sink));
  }

  public Entries.ObjectHandler objects(Submission submission, Sink sink) {
    return (parser, index) ->
        take(Fields.read(parser, FIELDS, MAX_MEMBER_CHARS), submission, sink, index);
  }

  private @Nullable String take(Fields fields, Submission submission, Sink sink, int index) {
    Optional<TrackedEvent> event;
    try {
      event = event(fields, submission);
    } catch (Problem rejected) {
      return rejected.getMessage();
    }
    if (agents.size() > MAX_AGENTS) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "The body holds more than the limit of %d different user agents. Send fewer events in each post."
              .formatted(MAX_AGENTS));
    }
    event.ifPresent(tracked -> sink.tracked(tracked, index));
    return null;
  }

  private Optional<TrackedEvent> event(Fields fields, Submission submission) {
    String name = Names.event(fields.text("name"));
    Instant time = EventDates.require(fields.text("date"), name, submission);
    String url = fields.text("url");
    var sent =
        new SentEvent(
            name,
            url == null ? null : Url.parse(url),
            fields.text("referrer"),
            Names.dimensions(fields.object("dimensions"), Names::stored),
            Names.checkedValues(fields.object("values")),
            fields.flag(true, "interactive"));
    var who = new Who(fields.text("visitor"), fields.text("ip"), fields.text("user_agent"));
    agents.add(Objects.hashCode(who.agent()));
    return tracker.track(sent, time, who, fields.text("id"));
  }
}
