package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/** Reads posts of events. It is thread-safe and slow to make, so a process has one. */
public final class EventReader {
  private final BodyLimits limits;
  private final JsonFactory parsers;
  private final UserAgents userAgents = new UserAgents();

  public EventReader(BodyLimits limits) {
    this.limits = limits;
    // TokenClipper bounds the length of tokens, so that a long one is trimmed and not refused.
    var constraints =
        StreamReadConstraints.builder()
            .maxNestingDepth(limits.maxDepth())
            .maxNameLength(Integer.MAX_VALUE)
            .maxNumberLength(Integer.MAX_VALUE)
            .build();
    this.parsers =
        JsonFactory.builder()
            .streamReadConstraints(constraints)
            // A table of names would keep every sender's keys alive from one post to the next.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();
  }

  /**
   * Hands over each good event with its index as soon as it is read, and returns the rejected ones.
   *
   * @throws Problem if the body is unreadable or past a limit. That can show after some events were
   *     handed over, and the caller must then store none of them.
   */
  public List<Rejection> read(Submission submission, ObjIntConsumer<StackedEvent> accept) {
    var body = new Body(submission, limits.maxInflatedBytes());
    var post = new Post(submission, accept);
    try {
      boolean json = body.isJson();
      try (Reader text = body.open()) {
        if (json) {
          readJson(text, post);
        } else {
          LogLines.read(text, post::addLine);
        }
      }
    } catch (IOException e) {
      throw body.damaged(e);
    }
    return List.copyOf(post.rejections);
  }

  private void readJson(Reader text, Post post) throws IOException {
    try (JsonParser parser = parsers.createParser(new TokenClipper(text))) {
      try {
        while (parser.nextToken() != null) {
          if (parser.isExpectedStartArrayToken()) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              post.addValue(parser);
            }
          } else {
            post.addValue(parser);
          }
        }
      } catch (JsonProcessingException e) {
        throw brokenJson(e, Objects.requireNonNullElse(e.getLocation(), parser.currentLocation()));
      }
    }
  }

  private Problem brokenJson(JsonProcessingException e, JsonLocation at) {
    String place = "line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
    String message;
    if (e instanceof StreamConstraintsException) {
      message =
          "The JSON nests deeper than the limit of %d levels at %s. Flatten it"
              .formatted(limits.maxDepth(), place);
    } else if (e instanceof JsonEOFException) {
      message = "The JSON ends too early, at %s. Send the whole body".formatted(place);
    } else {
      message = "The body is not valid JSON at %s: %s".formatted(place, withoutParserAdvice(e));
    }
    return Problem.at(Problem.Code.INVALID_BODY, (int) at.getCharOffset(), message);
  }

  /** Jackson goes on to name its own settings, which a sender cannot change. */
  private static String withoutParserAdvice(JsonProcessingException e) {
    String message = Text.storable(e.getOriginalMessage());
    for (String advice : List.of(": enable `", " (for ", ": maybe a (non-standard)")) {
      int start = message.indexOf(advice);
      message = start < 0 ? message : message.substring(0, start);
    }
    return message;
  }

  /** Numbers the entries of one post, and sorts them into events and rejections. */
  private final class Post {
    private final Submission submission;
    private final ObjIntConsumer<StackedEvent> accept;
    private final List<Rejection> rejections = new ArrayList<>();
    private final Set<String> agents = new HashSet<>();
    private int entries;

    Post(Submission submission, ObjIntConsumer<StackedEvent> accept) {
      this.submission = submission;
      this.accept = accept;
    }

    void addValue(JsonParser parser) throws IOException {
      int index = nextIndex();
      if (!parser.isExpectedStartObjectToken()) {
        parser.skipChildren();
        rejections.add(new Rejection(index, "An event must be a JSON object"));
        return;
      }
      var values = new ValueReader(new Notes());
      ObjectNode fields = new ShapeReader(parsers, parser, values).object(EventSchema.EVENT);
      if (fields.isEmpty()) {
        rejections.add(new Rejection(index, "The event is empty. Give it a type or a message"));
      } else {
        accept.accept(finish(fields, values), index);
      }
    }

    void addLine(String line) {
      int index = nextIndex();
      var values = new ValueReader(new Notes());
      String message = values.text(line, "message", EventSchema.MESSAGE_CHARS);
      accept.accept(finish(Json.object().put("message", message), values), index);
    }

    private StackedEvent finish(ObjectNode fields, ValueReader values) {
      var draft = new EventDraft(fields, submission, values.notes());
      userAgents.describe(draft.data().path("@request"), agents, values.notes());
      return draft.stack(parsers, values.weight());
    }

    private int nextIndex() {
      if (entries == limits.maxEvents()) {
        throw new Problem(
            Problem.Code.TOO_LARGE,
            "The body holds more than the limit of %d events. Send them in several posts"
                .formatted(limits.maxEvents()));
      }
      return entries++;
    }
  }
}
