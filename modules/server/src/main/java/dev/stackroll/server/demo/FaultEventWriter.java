package dev.stackroll.server.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.stackroll.model.Json;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the event for one occurrence of a fault. */
record FaultEventWriter(ShopService service, DemoFault fault, DemoRandom random) {
  private static final double STAGING_SHARE = 0.1;
  private static final Pattern SCRIPT_FRAME = Pattern.compile("(\\S+) (\\S+):(\\d+)");
  private static final Pattern JAVA_FRAME =
      Pattern.compile("((?:\\w+\\.)+(\\w+)[$\\w]*)\\.(\\w+):(\\d+)");

  ObjectNode write() {
    ObjectNode event =
        Json.object()
            .put("type", requireNonNullElse(fault.type(), "error"))
            .put("source", fault.source())
            .put("message", fault.message() == null ? null : withNumbers(fault.message()))
            .put("environment", random.chance(STAGING_SHARE) ? "staging" : "production");
    event.putObject("tags").put("service", service.name());
    ObjectNode data = event.putObject("data").put("@level", fault.level());
    if (!service.isBrowser()) {
      data.putObject("@environment")
          .put("machine_name", service.name() + "-" + (1 + random.below(3)));
    }
    if (fault.error() != null) {
      event.put("handled", !service.isBrowser() && fault.drivesAway() == 0);
      ObjectNode innermost = error(data.putObject("@error"), fault.error(), fault.trace());
      if (fault.cause() != null) {
        innermost = error(innermost.putObject("inner"), fault.cause(), fault.causeTrace());
      }
      addCode(innermost);
    }
    data.removeNulls();
    return event.removeNulls();
  }

  private ObjectNode error(ObjectNode error, String description, @Nullable String trace) {
    List<String> typeAndMessage = Splitter.on(": ").limit(2).splitToList(description);
    error.put("type", typeAndMessage.get(0)).put("message", withNumbers(typeAndMessage.get(1)));
    Splitter.on(" < ")
        .splitToStream(requireNonNull(trace, description) + " < " + service.callers())
        .map(frame -> frame(frame.replace("~", service.root())))
        .forEach(error.putArray("stack_trace")::add);
    return error;
  }

  private void addCode(ObjectNode error) {
    if (fault.code() == null) {
      return;
    }
    ObjectNode source =
        error
            .required("stack_trace")
            .valueStream()
            .filter(frame -> frame.toString().contains(service.root()))
            .findFirst()
            .orElseThrow()
            .withObjectProperty("data");
    ArrayNode lines = source.putArray("lines_before");
    for (String line : fault.code().lines().toList()) {
      if (line.startsWith(">")) {
        lines = source.put("source_line", " " + line.substring(1)).putArray("lines_after");
      } else {
        lines.add(line);
      }
    }
  }

  private String withNumbers(String text) {
    return text.replace("#", Integer.toString(1_000 + random.below(9_000)));
  }

  private static ObjectNode frame(String text) {
    Matcher script = SCRIPT_FRAME.matcher(text);
    if (script.matches()) {
      return frame(script.group(1), script.group(2), script.group(3));
    }
    Matcher java = JAVA_FRAME.matcher(text);
    if (!java.matches()) {
      throw new IllegalArgumentException("Not a frame: " + text);
    }
    return frame(java.group(3), java.group(2) + ".java", java.group(4))
        .put("declaring_type", java.group(1));
  }

  private static ObjectNode frame(String name, String file, String line) {
    return Json.object()
        .put("name", name)
        .put("file_name", file)
        .put("line_number", Integer.parseInt(line));
  }
}
