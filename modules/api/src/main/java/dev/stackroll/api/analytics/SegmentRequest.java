package dev.stackroll.api.analytics;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.Segment;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Narrows a query to the visitors or sessions that have, or lack, some event. */
@Schema(name = "Segment", orText = "visitors with purchase where dimensions.plan:pro")
public record SegmentRequest(
    @Property(byDefault = "visitors", choices = "visitors, sessions") String scope,
    @JsonUnwrapped EventChoiceJson events,
    @Property(byDefault = "false") boolean exclude) {
  static final int MAX_PER_QUERY = 16;

  private static final Pattern IN_WORDS =
      Pattern.compile(
          "(?is)\\s*(?<not>not\\s+)?(?<scope>visitor|session)s?\\s+with(?<out>out)?\\s+"
              + "(?:stack:(?<stack>\\S+)|\"(?<quoted>[^\"]+)\"|(?<event>[^\\s\":]+))"
              + "(?:\\s+where\\s+(?<filter>\\S.*))?\\s*");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static SegmentRequest ofWords(String words) {
    Matcher parts = IN_WORDS.matcher(words);
    if (!parts.matches()) {
      throw Refusal.invalidRequest(
          "The segment %s cannot be read. Write visitors or sessions, with or without, an event or stack:ID, and perhaps where and a filter. Put quotes around an event with a space or a colon."
              .formatted(Text.quoted(words)));
    }
    String event = parts.group(parts.group("quoted") != null ? "quoted" : "event");
    return new SegmentRequest(
        parts.group("scope"),
        new EventChoiceJson(event, parts.group("stack"), parts.group("filter")),
        (parts.group("not") == null) != (parts.group("out") == null));
  }

  Segment segment() {
    Segment.Unit unit =
        switch (Text.lower(scope)) {
          case "visitor", "visitors" -> Segment.Unit.VISITORS;
          case "session", "sessions" -> Segment.Unit.SESSIONS;
          default ->
              throw Refusal.ofField("scope", "The field scope must be visitors or sessions.");
        };
    return new Segment(unit, events.choice(), exclude);
  }
}
