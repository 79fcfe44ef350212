package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.Signature;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.sourcemaps.Unminifier;
import dev.stackroll.protocol.stacking.Stacking;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An event between reading and stacking: here its fields get their defaults and final size. */
final class EventDraft {
  /** With the target and sender that are added afterwards, a stored event is under 256 KiB. */
  private static final int MAX_BYTES = 232 * 1024;

  /** A character takes at most six bytes of JSON, so a lighter event need not be measured. */
  private static final int SURELY_FITS = 32 * 1024;

  private static final Pattern ID = Pattern.compile("[A-Za-z0-9-]{8,100}");
  private static final List<String> CRASH_HOOKS =
      List.of("unhandled", "uncaught", "unobserved", "onerror");

  private final ObjectNode fields;
  private final Submission submission;
  private final Notes notes;
  private final ObjectNode data;

  /** {@code fields} is an object as read along {@link EventSchema#EVENT}. */
  EventDraft(ObjectNode fields, Submission submission, Notes notes) {
    this.fields = fields;
    this.submission = submission;
    this.notes = notes;
    this.data = EventData.gather(fields, notes);
  }

  ObjectNode data() {
    return data;
  }

  /** The signature with nothing masked in it. The draft is of no further use. */
  Signature signature(ProjectRules rules) {
    Event whole = settle();
    unminify(whole, rules);
    return Stacking.signature(whole, rules.grouping());
  }

  private boolean unminify(Event whole, ProjectRules rules) {
    return whole.release() != null
        && new Unminifier(rules.sourceMaps(), whole.release()).apply(data);
  }

  /** The result has no former signature yet. */
  StackedEvent stack(ProjectRules rules, JsonFactory parsers, long weight) {
    Event whole = settle();
    boolean mapped = unminify(whole, rules);
    // Stacking comes first, so that an event's size has no say in where it goes.
    Signature signature = Stacking.withMaskedMessage(Stacking.signature(whole, rules.grouping()));
    String title = Stacking.title(whole);
    Event event = weight > SURELY_FITS || mapped ? shrink(whole, parsers) : whole;

    String errorKey = Stacking.errorKey(event.data());
    if (event.type().equals("error") && errorKey != null) {
      Signature target =
          data.has("@stack") ? Stacking.automaticSignature(whole, rules.grouping()) : signature;
      ObjectNode parts =
          event.data().path(errorKey).withObjectProperty("data").putObject("@target");
      target.parts().forEach(parts::put);
    }
    EventData.putSender(event.data(), submission);
    return new StackedEvent(event, signature, null, title);
  }

  private Event settle() {
    String type = type();
    String source = type.equals("404") ? settleNotFound() : stripped("source");
    return new Event(
        type,
        EventDates.settle(stripped("date"), submission, notes),
        source,
        message(type),
        fields.path("tags").valueStream().map(JsonNode::textValue).toList(),
        count(),
        fields.has("value") ? fields.path("value").doubleValue() : null,
        stripped("geo"),
        referenceId(),
        release(),
        stripped("environment"),
        handled(),
        data,
        notes.list());
  }

  private String type() {
    String sent = stripped("type");
    if (sent != null) {
      return Text.cut(Text.lower(sent), EventSchema.TYPE_CHARS);
    }
    return Stacking.errorKey(data) == null ? "log" : "error";
  }

  /** A missing page is about its path, not about the machine or the code. Returns the source. */
  private @Nullable String settleNotFound() {
    data.remove("@environment");
    String source = stripped("source");
    JsonNode request = data.path("@request");
    if (request.isMissingNode()) {
      return source;
    }
    data.remove(List.of("@error", "@simple_error"));
    if (source != null || !request.has("path")) {
      return source;
    }
    String line = request.path("http_method").asText("GET") + " " + request.path("path").asText();
    return Text.cut(line, EventSchema.MESSAGE_CHARS);
  }

  private @Nullable String message(String type) {
    String sent = stripped("message");
    String errorKey = Stacking.errorKey(data);
    if (sent != null || errorKey == null || !type.equals("error")) {
      return sent;
    }
    String ofError = data.path(errorKey).path("message").asText().strip();
    return Strings.emptyToNull(Text.cut(ofError, EventSchema.MESSAGE_CHARS));
  }

  private int count() {
    long count = fields.path("count").asLong(1);
    if (count >= 1 && count <= Integer.MAX_VALUE) {
      return (int) count;
    }
    notes.add("The count " + count + " is not from 1 to " + Integer.MAX_VALUE + ", so 1 is used.");
    return 1;
  }

  private @Nullable String referenceId() {
    String sent = stripped("reference_id");
    if (sent != null) {
      if (ID.matcher(sent).matches()) {
        return sent;
      }
      notes.add("The reference id is not 8 to 100 letters, digits or hyphens, so it is not used.");
      OwnKeys.putBeside(data, "InvalidReferenceId", TextNode.valueOf(sent));
    }
    String id = stripped("id");
    return id != null && ID.matcher(id).matches() ? id : null;
  }

  private @Nullable String release() {
    String version = Strings.emptyToNull(data.path("@version").asText().strip());
    String release = fields.has("release") ? stripped("release") : version;
    if (release != null) {
      if (version != null && !version.equals(release)) {
        OwnKeys.putBeside(data, "@version", TextNode.valueOf(version));
      }
      data.put("@version", release);
    }
    return release;
  }

  private @Nullable Boolean handled() {
    if (fields.has("handled")) {
      return fields.path("handled").booleanValue();
    }
    String method = Text.lower(data.path("@submission_method").asText());
    return CRASH_HOOKS.stream().anyMatch(method::contains) ? false : null;
  }

  private @Nullable String stripped(String name) {
    return Strings.emptyToNull(fields.path(name).asText().strip());
  }

  /** Reads the data again under ever lower limits, so the largest parts give way first. */
  private Event shrink(Event whole, JsonFactory parsers) {
    Event event = whole;
    for (int maxPart = EventSchema.LARGE_PART / 2;
        maxPart >= EventSchema.NAME_CHARS && Json.bytes(EventJson.write(event)).length > MAX_BYTES;
        maxPart /= 2) {
      try (JsonParser parser = data.traverse()) {
        parser.nextToken();
        var reader = new ShapeReader(parsers, parser, new ValueReader(notes, maxPart));
        event = with(whole, reader.object(EventSchema.DATA));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return event;
  }

  private Event with(Event event, ObjectNode smallerData) {
    return new Event(
        event.type(),
        event.date(),
        event.source(),
        event.message(),
        event.tags(),
        event.count(),
        event.value(),
        event.geo(),
        event.referenceId(),
        event.release(),
        event.environment(),
        event.handled(),
        smallerData,
        notes.list());
  }
}
