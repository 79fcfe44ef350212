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
import dev.stackroll.model.formats.Uuids;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.PostBody;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.body.UnvalidatedJson;
import dev.stackroll.protocol.exceptionless.EventReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one request of a Sentry SDK. Afterwards it holds the event's id, the release sessions and
 * the types of the items that were skipped.
 */
public final class SentryPost {
  private static final int MAX_ITEMS = 1_000;

  /** This bounds the parsing of all session items, and is far more than a thousand of them need. */
  private static final long MAX_SESSION_BYTES = 4L << 20;

  /** When the rest of an envelope cannot be read, it counts as one skipped item of this type. */
  private static final String UNREAD_REST = "unread";

  /** Item types become labels of a metric, so any that is not listed here counts as "other". */
  private static final Set<String> KNOWN_ITEM_TYPES =
      Text.wordSet(
          """
          transaction span profile profile_chunk log otel_log trace_metric check_in attachment
          replay_event replay_recording feedback user_report client_report session sessions
          """);

  private final List<ReleaseSession> sessions = new ArrayList<>();
  private final Multiset<String> skippedItemTypes = HashMultiset.create();
  private final EnvelopeLimits limits;
  private long sessionBytesLeft = MAX_SESSION_BYTES;
  private @Nullable String eventId;

  public SentryPost(EnvelopeLimits limits) {
    this.limits = limits;
  }

  /** Reads only the envelope's header, and returns the DSN in it if there is one. */
  public static Optional<String> dsnIn(Submission submission) {
    var body = new PostBody(submission, BodyLimits.DEFAULT.maxInflatedBytes());
    try (InputStream bytes = body.openBytes()) {
      return Optional.ofNullable(new EnvelopeReader(bytes).header().path("dsn").textValue());
    } catch (IOException e) {
      throw body.damagedProblem(e);
    }
  }

  /** An SDK never sends a refused event again, so no fault in a later item refuses it. */
  public PostFormat envelopeFormat() {
    return (submission, reader, sink) -> {
      var body = new PostBody(submission, limits.maxInflatedBytes());
      try (InputStream bytes = body.openBytes()) {
        var envelope = new EnvelopeReader(bytes);
        new ItemReader(envelope.header(), submission, reader, sink).readAll(envelope);
      } catch (IOException e) {
        skipRestOrRefuse(body.damagedProblem(e));
      } catch (Problem fault) {
        if (fault.code() != Problem.Code.INVALID_BODY) {
          throw fault;
        }
        skipRestOrRefuse(fault);
      }
      return List.of();
    };
  }

  private void skipRestOrRefuse(Problem fault) {
    if (eventId == null) {
      throw fault;
    }
    skippedItemTypes.add(UNREAD_REST);
  }

  /** The older store route takes one event: as JSON, or as base 64 of that or of its zlib form. */
  public PostFormat storeFormat() {
    return (submission, reader, sink) -> {
      PostBody body = reader.entryReader().bodyOf(submission);
      try (InputStream bytes = openStoreBody(body)) {
        new ItemReader(Json.object(), submission, reader, sink).readEvent(bytes);
      } catch (IOException e) {
        throw body.damagedProblem(e);
      }
      return List.of();
    };
  }

  private static InputStream openStoreBody(PostBody body) throws IOException {
    var sent = new BufferedInputStream(body.openBytes());
    if (!Character.isLetterOrDigit(peek(sent))) {
      return sent;
    }
    var decoded = new BufferedInputStream(Base64.getMimeDecoder().wrap(sent));
    return peek(decoded) == '{' ? decoded : body.limitSize(new InflaterInputStream(decoded));
  }

  private static char peek(BufferedInputStream in) throws IOException {
    in.mark(1);
    int first = in.read();
    in.reset();
    return first < 0 || first > Ascii.MAX ? ' ' : (char) first;
  }

  public @Nullable String eventId() {
    return eventId;
  }

  public List<ReleaseSession> sessions() {
    return sessions;
  }

  public Multiset<String> skippedItemTypes() {
    return skippedItemTypes;
  }

  private final class ItemReader {
    private final JsonNode header;
    private final Submission submission;
    private final EventReader reader;
    private final PostFormat.EventSink sink;

    ItemReader(
        JsonNode header, Submission submission, EventReader reader, PostFormat.EventSink sink) {
      this.header = header;
      this.submission = submission;
      this.reader = reader;
      this.sink = sink;
    }

    void readAll(EnvelopeReader envelope) throws IOException {
      int index = 0;
      for (EnvelopeReader.Item item; (item = envelope.nextItem()) != null; index++) {
        if (index == MAX_ITEMS) {
          String message =
              "The envelope holds more than the limit of %d items.".formatted(MAX_ITEMS);
          skipRestOrRefuse(new Problem(Problem.Code.TOO_LARGE, message));
          return;
        }
        if (item.type().equals("event")) {
          // The event is parsed, so it is held to the limit of any other post.
          readEvent(reader.entryReader().bodyOf(submission).limitSize(item.payload()));
        } else if (!item.type().startsWith("session") || !tryReadSessions(item.payload(), index)) {
          skippedItemTypes.add(KNOWN_ITEM_TYPES.contains(item.type()) ? item.type() : "other");
        }
      }
    }

    void readEvent(InputStream payload) throws IOException {
      UnvalidatedJson sent = parseObject(payload);
      String id = chooseId(sent.json());
      var converter = new SentryEventConverter(sent, submission.senderAddress());
      Duration drift = SentryTimestamps.clockDrift(header, submission.arrival());
      ObjectNode event = converter.convert().put("reference_id", id);
      event.put(
          "date",
          SentryTimestamps.correctedEventDate(sent.json().path("timestamp"), drift, sent.notes()));
      var converted = new UnvalidatedJson(event, sent.notes());
      sink.acceptStacked(reader.readSentryEvent(converted, sent.json(), submission), 0);
      eventId = requireNonNullElse(eventId, id);
    }

    /** The protocol allows one event, but a second is kept too. It cannot take the header's id. */
    private String chooseId(JsonNode event) {
      return (eventId == null ? Stream.of(header, event) : Stream.of(event))
          .flatMap(each -> Uuids.digitsOf(each.path("event_id").asText()).stream())
          .findFirst()
          .orElseGet(() -> UUID.randomUUID().toString().replace("-", ""));
    }

    /** A session that cannot be read must not cost the event beside it. */
    private boolean tryReadSessions(InputStream payload, int index) throws IOException {
      var counted = new CountingInputStream(ByteStreams.limit(payload, sessionBytesLeft));
      try {
        return sessions.size() < MAX_ITEMS
            && sessions.addAll(
                SentrySessions.read(
                    parseObject(counted).json(), header, index, submission.arrival()));
      } catch (Problem unreadable) {
        // If the fault is the whole envelope's, asking for the next item meets it again.
        return false;
      } finally {
        sessionBytesLeft -= counted.getCount();
      }
    }

    private UnvalidatedJson parseObject(InputStream json) throws IOException {
      UnvalidatedJson object =
          UnvalidatedJson.read(reader.entryReader(), new InputStreamReader(json, UTF_8));
      if (object == null) {
        throw Problem.invalidBody("The payload is not a JSON object. Send it as the SDK wrote it.");
      }
      return object;
    }
  }
}
