package dev.stackroll.protocol.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.PostEntryReader;
import dev.stackroll.protocol.body.RejectedEntry;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.tracking.HitDeriver;
import dev.stackroll.protocol.tracking.TrackFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one post of imported rows, each as {@code {"key": ..., "event": {...}}} or {@code {"key":
 * ..., "track": {...}}}.
 */
public record ImportFormat(HitDeriver deriver) implements PostFormat {
  @Override
  public List<RejectedEntry> read(Submission submission, EventReader reader, EventSink sink) {
    Map<String, PostEntryReader.ObjectHandler> handlers =
        Map.of(
            FileEventKind.STACKED.importField,
            reader.fileRowHandler(submission, sink::acceptStacked),
            FileEventKind.TRACKED.importField,
            new TrackFormat(deriver).objectHandler(submission, sink));
    return reader
        .entryReader()
        .read(submission, (parser, index) -> readRow(parser, index, handlers, sink));
  }

  private static @Nullable String readRow(
      JsonParser parser,
      int index,
      Map<String, PostEntryReader.ObjectHandler> handlers,
      EventSink sink)
      throws IOException {
    String fault = "A row needs a key, and then an object under event or track.";
    String key = null;
    boolean taken = false;
    for (String field; (field = parser.nextFieldName()) != null; parser.skipChildren()) {
      JsonToken token = parser.nextToken();
      PostEntryReader.ObjectHandler handler = handlers.get(field);
      if (field.equals("key") && token == JsonToken.VALUE_STRING) {
        key = parser.getText();
      } else if (handler != null && key != null && !taken && token == JsonToken.START_OBJECT) {
        sink.setNextRowKey(key);
        fault = handler.readObject(parser, index);
        taken = true;
      }
    }
    return fault;
  }
}
