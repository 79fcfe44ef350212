package dev.stackroll.protocol.body;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Splits a post into entries: JSON objects, alone or in arrays, or lines of text. Thread-safe. */
public final class PostEntryReader {
  public interface ObjectHandler {
    /** Reads the parser's current object to its end. Returns why it is rejected, or null. */
    @Nullable String readObject(JsonParser parser, int index) throws IOException;
  }

  private final BodyLimits limits;
  private final JsonFactory parsers;

  public PostEntryReader(BodyLimits limits) {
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

  public PostBody bodyOf(Submission submission) {
    return new PostBody(submission, limits.maxInflatedBytes());
  }

  public JsonFactory parsers() {
    return parsers;
  }

  /**
   * Hands over each entry with its index, and returns the rejected ones.
   *
   * @param lines takes the lines of a body that is not JSON
   * @throws Problem if the body is unreadable or past a limit, which can show after some entries
   *     were handed over
   */
  public List<RejectedEntry> read(
      Submission submission, ObjectHandler objects, ObjIntConsumer<String> lines) {
    PostBody body = bodyOf(submission);
    var counter = new EntryCounter(objects);
    try {
      boolean json = body.isJson();
      try (Reader text = body.openText()) {
        if (json) {
          readJson(text, counter);
        } else {
          LogLineSplitter.split(text, line -> lines.accept(line, counter.nextIndex()));
        }
      }
    } catch (IOException e) {
      throw body.damagedProblem(e);
    }
    return List.copyOf(counter.rejections);
  }

  /** Reads a post in a format that allows no plain text. */
  public List<RejectedEntry> read(Submission submission, ObjectHandler objects) {
    return read(
        submission,
        objects,
        (line, index) -> {
          throw Problem.invalidBody(
              "The body is not JSON. Send an object, an array of them or JSON Lines.");
        });
  }

  private void readJson(Reader text, EntryCounter counter) throws IOException {
    try (JsonParser parser = parsers.createParser(new TokenClipper(text))) {
      try {
        while (parser.nextToken() != null) {
          if (parser.isExpectedStartArrayToken()) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              counter.readEntry(parser);
            }
          } else {
            counter.readEntry(parser);
          }
        }
      } catch (JsonProcessingException e) {
        throw brokenJsonProblem(e, parser);
      }
    }
  }

  Problem brokenJsonProblem(JsonProcessingException e, JsonParser parser) {
    JsonLocation at = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation());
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

  /** Numbers the entries of one post, and collects the rejected ones. */
  private final class EntryCounter {
    private final ObjectHandler objects;
    private final List<RejectedEntry> rejections = new ArrayList<>();
    private int count;

    EntryCounter(ObjectHandler objects) {
      this.objects = objects;
    }

    void readEntry(JsonParser parser) throws IOException {
      int index = nextIndex();
      String rejectionReason = "An event must be a JSON object";
      if (parser.isExpectedStartObjectToken()) {
        rejectionReason = objects.readObject(parser, index);
      } else {
        parser.skipChildren();
      }
      if (rejectionReason != null) {
        rejections.add(new RejectedEntry(index, rejectionReason));
      }
    }

    int nextIndex() {
      if (count == limits.maxEvents()) {
        throw new Problem(
            Problem.Code.TOO_LARGE,
            "The body holds more than the limit of %d events. Send them in several posts"
                .formatted(limits.maxEvents()));
      }
      return count++;
    }
  }
}
