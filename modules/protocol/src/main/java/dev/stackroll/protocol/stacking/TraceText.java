package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a stack trace that was sent as text, in the forms of Java, .NET, V8, Firefox, Safari and
 * Python.
 */
public final class TraceText {
  /** The patterns take quadratic time, and no real frame is longer. */
  private static final int MAX_LINE_CHARS = 1_000;

  private static final String PLACE = "(?<file>.+?):(?<line>\\d{1,9}):(?<column>\\d{1,9})";
  private static final Pattern V8 =
      Pattern.compile("at (?:(?<name>.+?) \\(|async )?" + PLACE + "\\)?");
  private static final Pattern GECKO = Pattern.compile("(?<name>[^@:]*+)@" + PLACE);

  /** The first word is one of those that .NET translates "at" into. */
  private static final Pattern COMPILED =
      Pattern.compile(
          "(?:at|bei|à|en|em|in|w|в|場所|在|於|위치:)"
              + " (?:[\\w.@-]*+/)*(?<type>[^\\s(]+)\\.(?<name>\\.?[^.\\s(]++)\\(.*");

  private static final Pattern PYTHON =
      Pattern.compile("File \"(?<file>[^\"]++)\", line (?<line>\\d{1,9}), in (?<name>.++)");
  private static final Pattern CAUSE = Pattern.compile("Caused by: ([\\w.$]++).*");

  private TraceText() {}

  /**
   * The error as an {@code @error}: with frames, the throwing one first, and with Java's causes as
   * inner errors.
   */
  public static ObjectNode structured(JsonNode simple) {
    ObjectNode outer = Json.object().setAll((ObjectNode) simple);
    ObjectNode error = outer;
    ArrayNode frames = outer.putArray("stack_trace");
    for (String sent : Splitter.on('\n').split(simple.path("stack_trace").asText())) {
      String line = Text.cut(sent, MAX_LINE_CHARS).strip();
      Matcher cause = CAUSE.matcher(sent.stripTrailing());
      if (cause.matches()) {
        error = error.putObject("inner").put("type", cause.group(1));
        frames = error.putArray("stack_trace");
      } else if (line.startsWith("Suppressed: ")) {
        frames = Json.array();
      } else {
        addFrame(line, frames);
      }
    }
    return outer;
  }

  private static void addFrame(String line, ArrayNode frames) {
    for (Pattern script : List.of(V8, GECKO)) {
      Matcher frame = script.matcher(line);
      if (frame.matches()) {
        place(frames.addObject(), frame).put("column", Integer.parseInt(frame.group("column")));
        return;
      }
    }
    Matcher compiled = COMPILED.matcher(line);
    Matcher python = PYTHON.matcher(line);
    if (compiled.matches()) {
      frames
          .addObject()
          .put("declaring_type", compiled.group("type"))
          .put("name", compiled.group("name"));
    } else if (python.matches()) {
      place(frames.insertObject(0), python);
    }
  }

  private static ObjectNode place(ObjectNode frame, Matcher found) {
    return frame
        .put("name", Strings.emptyToNull(found.group("name")))
        .put("file_name", found.group("file"))
        .put("line_number", Integer.parseInt(found.group("line")))
        .removeNulls();
  }
}
