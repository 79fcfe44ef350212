package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StackedEvent;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads posts of events in Stackroll's own shape. Thread-safe. */
public final class EventReader {
  private final Entries entries;

  public EventReader(BodyLimits limits) {
    this.entries = new Entries(limits);
  }

  /** For the formats whose entries are something else. */
  public Entries entries() {
    return entries;
  }

  /**
   * Hands over each good event with its index as soon as it is read, and returns the rejected ones.
   *
   * @throws Problem if the body is unreadable or past a limit. That can show after some events were
   *     handed over, and the caller must then store none of them.
   */
  public List<Rejection> read(Submission submission, ObjIntConsumer<StackedEvent> accept) {
    var post = new Post(submission, accept);
    return entries.read(submission, post::addObject, post::addLine);
  }

  private final class Post {
    private final Submission submission;
    private final ObjIntConsumer<StackedEvent> accept;
    private final Set<String> agents = new HashSet<>();

    Post(Submission submission, ObjIntConsumer<StackedEvent> accept) {
      this.submission = submission;
      this.accept = accept;
    }

    @Nullable String addObject(JsonParser parser, int index) throws IOException {
      var values = new ValueReader(new Notes());
      ObjectNode fields =
          new ShapeReader(entries.parsers(), parser, values).object(EventSchema.EVENT);
      if (fields.isEmpty()) {
        return "The event is empty. Give it a type or a message";
      }
      accept.accept(finish(fields, values), index);
      return null;
    }

    void addLine(String line, int index) {
      var values = new ValueReader(new Notes());
      String message = values.text(line, "message", EventSchema.MESSAGE_CHARS);
      accept.accept(finish(Json.object().put("message", message), values), index);
    }

    private StackedEvent finish(ObjectNode fields, ValueReader values) {
      var draft = new EventDraft(fields, submission, values.notes());
      UserAgents.SHARED.describe(draft.data().path("@request"), agents, values.notes());
      return draft.stack(entries.parsers(), values.weight());
    }
  }
}
