package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Signature;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.protocol.stacking.Stacking;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads events in Stackroll's own shape, by one project's rules. Thread-safe. */
public final class EventReader {
  private final Entries entries;
  private final ProjectRules rules;

  public EventReader(BodyLimits limits) {
    this(new Entries(limits), ProjectRules.DEFAULT);
  }

  private EventReader(Entries entries, ProjectRules rules) {
    this.entries = entries;
    this.rules = rules;
  }

  public EventReader with(ProjectRules others) {
    return new EventReader(entries, others);
  }

  /** For the formats whose entries are something else. */
  public Entries entries() {
    return entries;
  }

  public Scrubber scrubber() {
    return rules.scrubber();
  }

  /**
   * Hands over each good event with its index as soon as it is read, and returns the rejected ones.
   *
   * @throws Problem if the body is unreadable or past a limit. That can show after some events were
   *     handed over, and the caller must then store none of them.
   */
  public List<Rejection> read(Submission submission, ObjIntConsumer<StackedEvent> accept) {
    var post = new Post(submission, accept, false);
    return entries.read(submission, post::addObject, post::addLine);
  }

  /** For the rows of a file, where an event with a bad date is rejected. */
  public Entries.ObjectHandler rows(Submission submission, ObjIntConsumer<StackedEvent> accept) {
    return new Post(submission, accept, true)::addObject;
  }

  /** One event that another format has put into this shape. */
  public StackedEvent read(Draft event, Submission submission) {
    return read(event, null, submission);
  }

  /**
   * The same for an event whose manual signature holds a message with its numbers masked. Masking
   * would hide a secret from the scrubber and leave pieces of it, so the part is made again from
   * the message as it was sent.
   */
  public StackedEvent read(Draft event, @Nullable String signatureMessage, Submission submission) {
    var values = new ValueReader(new Notes());
    event.notes().forEach(values.notes()::add);
    try (JsonParser parser = event.json().traverse()) {
      parser.nextToken();
      return finish(fields(parser, values), signatureMessage, values, submission, new HashSet<>());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ObjectNode fields(JsonParser parser, ValueReader values) throws IOException {
    return new ShapeReader(entries.parsers(), parser, values).object(EventSchema.EVENT);
  }

  private StackedEvent finish(
      ObjectNode fields,
      @Nullable String signatureMessage,
      ValueReader values,
      Submission submission,
      Set<String> agents) {
    FormerScrubbing formerRules = rules.scrubber().former();
    ObjectNode formerParts = formerRules.scrubbedCopy(fields);
    scrub(fields, signatureMessage);
    // It is signed first, since a source map changes frames that the two may share.
    Signature former =
        formerRules.sawAddress() || !formerParts.equals(FormerScrubbing.signedParts(fields))
            ? new EventDraft(formerParts.deepCopy(), submission, new Notes()).signature(rules)
            : null;

    var draft = new EventDraft(fields, submission, values.notes());
    UserAgents.SHARED.describe(draft.data().path("@request"), agents, values.notes());
    StackedEvent stacked = draft.stack(rules, entries.parsers(), values.weight());
    return former == null ? stacked : stacked.withFormerSignature(former);
  }

  private void scrub(ObjectNode fields, @Nullable String signatureMessage) {
    if (signatureMessage != null
        && fields.at("/data/@stack/signature_data") instanceof ObjectNode parts) {
      parts.put(Stacking.MESSAGE, signatureMessage);
      rules.scrubber().scrub(fields);
      parts.put(Stacking.MESSAGE, Stacking.masked(parts.path(Stacking.MESSAGE).asText()));
    } else {
      rules.scrubber().scrub(fields);
    }
  }

  private final class Post {
    private final Submission submission;
    private final ObjIntConsumer<StackedEvent> accept;
    private final boolean rejectsBadDates;
    private final Set<String> agents = new HashSet<>();

    Post(Submission submission, ObjIntConsumer<StackedEvent> accept, boolean rejectsBadDates) {
      this.submission = submission;
      this.accept = accept;
      this.rejectsBadDates = rejectsBadDates;
    }

    @Nullable String addObject(JsonParser parser, int index) throws IOException {
      var values = new ValueReader(new Notes());
      ObjectNode fields = fields(parser, values);
      if (fields.isEmpty()) {
        return "The event is empty. Give it a type or a message";
      }
      if (rejectsBadDates) {
        try {
          EventDates.require(
              fields.path("date").textValue(),
              fields.path("message").asText("the event"),
              submission);
        } catch (Problem badDate) {
          return badDate.getMessage();
        }
      }
      accept.accept(finish(fields, null, values, submission, agents), index);
      return null;
    }

    void addLine(String line, int index) {
      var values = new ValueReader(new Notes());
      String message = values.text(line, "message", EventSchema.MESSAGE_CHARS);
      accept.accept(
          finish(Json.object().put("message", message), null, values, submission, agents), index);
    }
  }
}
