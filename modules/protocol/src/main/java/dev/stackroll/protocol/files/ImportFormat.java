package dev.stackroll.protocol.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stackroll.protocol.Entries;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Rejection;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.tracking.TrackFormat;
import dev.stackroll.protocol.tracking.Tracker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one post of imported rows, each as {@code {"key": ..., "event": {...}}} or {@code {"key":
 * ..., "track": {...}}}.
 */
public final class ImportFormat implements Format {
  private final TrackFormat trackFormat;

  public ImportFormat(Tracker tracker) {
    trackFormat = new TrackFormat(tracker);
  }

  @Override
  public List<Rejection> read(Submission submission, EventReader reader, Sink sink) {
    Map<String, Entries.ObjectHandler> handlers =
        Map.of(
            Kind.STACKED.field,
            reader.fileRowHandler(submission, sink::stacked),
            Kind.TRACKED.field,
            trackFormat.objects(submission, sink));
    return reader
        .entries()
        .read(submission, (parser, index) -> readRow(parser, index, handlers, sink));
  }

  private static @Nullable String readRow(
      JsonParser parser, int index, Map<String, Entries.ObjectHandler> handlers, Sink sink)
      throws IOException {
    String fault = "A row needs a key, and then an object under event or track.";
    String key = null;
    boolean taken = false;
    for (String field; (field = parser.nextFieldName()) != null; parser.skipChildren()) {
      JsonToken token = parser.nextToken();
      Entries.ObjectHandler handler = handlers.get(field);
      if (field.equals("key") && token == JsonToken.VALUE_STRING) {
        key = parser.getText();
      } else if (handler != null && key != null && !taken && token == JsonToken.START_OBJECT) {
        sink.nextRowIs(key);
        fault = handler.readObject(parser, index);
        taken = true;
      }
    }
    return fault;
  }
}
