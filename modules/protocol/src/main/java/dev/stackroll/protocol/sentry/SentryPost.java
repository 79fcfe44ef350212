package dev.stackroll.protocol.sentry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.ReleaseSession;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.Body;
import dev.stackroll.protocol.BodyLimits;
import dev.stackroll.protocol.Draft;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** One request of a Sentry SDK. Once it is read, it knows what it held beside its event. */
public final class SentryPost {
  private static final int MAX_ITEMS = 1_000;

  /** This bounds the parsing of all session items, and is far more than a thousand of them need. */
  private static final long MAX_SESSION_BYTES = 4L << 20;

  /** The end of an envelope that is given up counts as one skipped item of this type. */
  private static final String UNREAD_REST = "unread";

  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");

  /** They become labels of a metric, so a sender cannot add to them. */
  private static final Set<String> KNOWN_TYPES =
      Set.of(
          "transaction",
          "span",
          "profile",
          "profile_chunk",
          "log",
          "otel_log",
          "trace_metric",
          "check_in",
          "attachment",
          "replay_event",
          "replay_recording",
          "feedback",
          "user_report",
          "client_report",
          "session",
          "sessions");

  private final List<ReleaseSession> sessions = new ArrayList<>();
  private final Multiset<String> skipped = HashMultiset.create();
  private final EnvelopeLimits limits;
  private long sessionBytesLeft = MAX_SESSION_BYTES;
  private @Nullable String eventId;

  public SentryPost() {
    this(EnvelopeLimits.PROTOCOL);
  }

  public SentryPost(EnvelopeLimits limits) {
    this.limits = limits;
  }

  /** The DSN in an envelope's header, if it has one. Reads no further. */
  public static Optional<String> dsnIn(Submission submission) {
    var body = new Body(submission, BodyLimits.DEFAULT.maxInflatedBytes());
    try (InputStream bytes = body.bytes()) {
      return Optional.ofNullable(new Envelope(bytes).header().path("dsn").textValue());
    } catch (IOException e) {
      throw body.damaged(e);
    }
  }

  /** An SDK never sends a refused event again, so no fault in a later item refuses it. */
  public Format envelope() {
    return (submission, events, sink) -> {
      var body = new Body(submission, limits.maxInflatedBytes());
      try (InputStream bytes = body.bytes()) {
        takeItems(new Envelope(bytes), submission, events, sink);
      } catch (IOException e) {
        skipRestOrRefuse(body.damaged(e));
      } catch (Problem fault) {
        if (fault.code() != Problem.Code.INVALID_BODY) {
          throw fault;
        }
        skipRestOrRefuse(fault);
      }
      return List.of();
    };
  }

  private void takeItems(
      Envelope envelope, Submission submission, EventReader events, Format.Sink sink)
      throws IOException {
    int index = 0;
    for (Envelope.Item item; (item = envelope.next()) != null; index++) {
      if (index == MAX_ITEMS) {
        skipRestOrRefuse(
            new Problem(
                Problem.Code.TOO_LARGE,
                "The envelope holds more than the limit of %d items.".formatted(MAX_ITEMS)));
        return;
      }
      take(item, index, envelope.header(), submission, events, sink);
    }
  }

  private void skipRestOrRefuse(Problem fault) {
    if (eventId == null) {
      throw fault;
    }
    skipped.add(UNREAD_REST);
  }

  /** One event, as JSON, or as base 64 of that or of its zlib form. */
  public Format store() {
    return (submission, events, sink) -> {
      Body body = events.entries().body(submission);
      try (InputStream bytes = unpacked(body)) {
        addEvent(object(bytes, events), Json.object(), submission, events, sink);
      } catch (IOException e) {
        throw body.damaged(e);
      }
      return List.of();
    };
  }

  private static InputStream unpacked(Body body) throws IOException {
    var sent = new BufferedInputStream(body.bytes());
    if (!Character.isLetterOrDigit(peek(sent))) {
      return sent;
    }
    var decoded = new BufferedInputStream(Base64.getMimeDecoder().wrap(sent));
    return peek(decoded) == '{' ? decoded : body.capped(new InflaterInputStream(decoded));
  }

  private static char peek(BufferedInputStream in) throws IOException {
    in.mark(1);
    int first = in.read();
    in.reset();
    return first < 0 || first > Ascii.MAX ? ' ' : (char) first;
  }

  private void take(
      Envelope.Item item,
      int index,
      JsonNode header,
      Submission submission,
      EventReader events,
      Format.Sink sink)
      throws IOException {
    if (item.type().equals("event")) {
      // The event is parsed, so it is held to the limit of any other post.
      InputStream payload = events.entries().body(submission).capped(item.payload());
      addEvent(object(payload, events), header, submission, events, sink);
    } else if (!item.type().startsWith("session")
        || !addSessions(item, index, header, submission, events)) {
      skipped.add(KNOWN_TYPES.contains(item.type()) ? item.type() : "other");
    }
  }

  /** A session that cannot be read must not cost the event beside it. */
  private boolean addSessions(
      Envelope.Item item, int index, JsonNode header, Submission submission, EventReader events)
      throws IOException {
    var payload = new CountingInputStream(ByteStreams.limit(item.payload(), sessionBytesLeft));
    try {
      return sessions.size() < MAX_ITEMS
          && sessions.addAll(
              SentrySessions.read(
                  object(payload, events).json(), header, index, submission.arrival()));
    } catch (Problem unreadable) {
      // If the fault is the whole envelope's, asking for the next item meets it again.
      return false;
    } finally {
      sessionBytesLeft -= payload.getCount();
    }
  }

  private static Draft object(InputStream json, EventReader events) throws IOException {
    Draft draft = Draft.read(events.entries(), new InputStreamReader(json, UTF_8));
    if (draft == null) {
      throw new Problem(
          Problem.Code.INVALID_BODY,
          "The payload is not a JSON object. Send it as the SDK wrote it.");
    }
    return draft;
  }

  private void addEvent(
      Draft sent, JsonNode header, Submission submission, EventReader events, Format.Sink sink) {
    // The protocol allows one event, but an answer of 200 must not lose a second.
    String id =
        (eventId == null ? Stream.of(header, sent.json()) : Stream.of(sent.json()))
            .map(each -> Text.lower(each.path("event_id").asText()).replace("-", ""))
            .filter(ID.asMatchPredicate())
            .findFirst()
            .orElseGet(() -> UUID.randomUUID().toString().replace("-", ""));
    var conversion = new SentryEvent(sent.json(), submission.senderAddress());
    ObjectNode event = conversion.convert().put("reference_id", id);
    event.put(
        "date",
        Timestamps.ofEvent(
            sent.json().path("timestamp"),
            Timestamps.drift(header, submission.arrival()),
            sent.notes()));
    sink.stacked(
        events.read(new Draft(event, sent.notes()), conversion.signatureMessage(), submission), 0);
    eventId = requireNonNullElse(eventId, id);
  }

  public @Nullable String eventId() {
    return eventId;
  }

  public List<ReleaseSession> sessions() {
    return sessions;
  }

  /** The type of each item that was stepped over. */
  public Multiset<String> skipped() {
    return skipped;
  }
}
