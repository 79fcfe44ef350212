package dev.stackroll.protocol.tracking;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Dimensions;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the tracker script sends: a page view, a custom event or an uncaught error. */
public final class Beacon {
  private static final int MAX_BYTES_WITHOUT_ERROR = 8 * 1024;
  private static final Set<String> FIELDS =
      Set.of("n", "u", "r", "p", "m", "h", "e", "release", "environment");

  private Beacon() {}

  /** Throws a {@link Problem} if the body is no event. */
  public static BrowserEvent read(byte[] body) {
    Fields fields = Fields.read(body, FIELDS);
    String sentUrl = fields.text("u");
    Url url = sentUrl == null ? null : Url.parse(sentUrl, fields.flag(false, "h"));
    if (fields.isObject("e")) {
      return new BrowserError(
          fields.object("e"), url, fields.text("release"), fields.text("environment"));
    }
    if (body.length > MAX_BYTES_WITHOUT_ERROR) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "The beacon is larger than the limit of %d bytes. Send fewer dimensions."
              .formatted(MAX_BYTES_WITHOUT_ERROR));
    }
    Map<String, String> dimensions = Names.dimensions(fields.object("p"), Names::stored);
    for (String name : List.of(Dimensions.RELEASE, Dimensions.ENVIRONMENT)) {
      dimensions.computeIfAbsent(name, fields::text);
    }
    var event =
        new SentEvent(
            Names.event(fields.text("n")),
            url,
            fields.text("r"),
            dimensions,
            Names.values(fields.object("m")),
            true);
    return (submission, tracker, events, sink) -> tracker.trackFromBrowser(event, submission, sink);
  }
}
