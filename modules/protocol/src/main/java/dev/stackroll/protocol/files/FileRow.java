package dev.stackroll.protocol.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** One row of a file, with the line that it starts on (from 1). A faulty row has no event. */
public record FileRow(long line, FileEventKind kind, @Nullable ObjectNode event, String fault) {
  static FileRow of(long line, FileEventKind kind, ObjectNode event) {
    return new FileRow(line, kind, event, "");
  }

  static FileRow faulty(long line, String fault) {
    return new FileRow(line, FileEventKind.STACKED, null, fault);
  }
}
